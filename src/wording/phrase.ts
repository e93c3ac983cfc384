// The page and the command say the same things. This folder has those words, as data that each of
// them prints in its own way. The facts behind them come from the service.

/**
 * A piece of a sentence. Our own words are plain strings. A host's names are objects, so that they
 * can be shown as quotations.
 */
export type Phrase =
  string | { name: string } | { run: string } | { message: string } | { time: string } | Phrase[];

/** One or more sentences about an entry. */
export interface EntryNote {
  text: Phrase;
  /** A user may be missing something. */
  isWarning?: boolean;
}

const LISTED = 5;

/** The notes that apply. A phrase that does not is passed as `false` or `undefined`. */
export function notes(...phrases: (Phrase | false | undefined)[]): EntryNote[] {
  return phrases.flatMap((text) => (text ? [{ text }] : []));
}

export function warning(...text: Phrase[]): EntryNote {
  return { text, isWarning: true };
}

export function dismissalNotes({ dismissedAt }: { dismissedAt?: string }): EntryNote[] {
  return notes(
    dismissedAt && ["It was dismissed from the attention list on ", { time: dismissedAt }, "."],
  );
}

/** "a, b and c". `total` counts them all, where only the first few are given. */
export function listOf(items: Phrase[], total = items.length): Phrase {
  const shown = items.slice(0, LISTED);
  const all = total > shown.length ? [...shown, `${total - shown.length} more`] : shown;
  return all.map((item, index) => {
    if (index === 0) return item;
    return [index === all.length - 1 ? " and " : ", ", item];
  });
}

export function runList(ids: string[]): Phrase {
  return listOf(ids.map((run) => ({ run })));
}
