import type { Code } from "./code.ts";
import {
  type Ahead,
  findMarks,
  joinsBlocks,
  swallowsCloser,
  swallowsOpener,
  swallowsSection,
} from "./marks.ts";
import type { Tag, TagName } from "./tags.ts";

/** A stretch of visible text. `to` is the name on its `<message>` block, where it is in one. */
export interface Stretch {
  to: string | undefined;
  text: string;
}

interface Hidden {
  name: TagName;
  depth: number;
}

/** Splits a text where its blocks start and end, without its hidden sections and its tags. */
export function scan(
  text: string,
  messageTags: boolean,
): { stretches: Stretch[]; hidden: string[] } {
  const guesses: string[] = [];
  let hiddenFrom = 0;
  let stretches: Stretch[] = [];
  let current: Stretch = { to: undefined, text: "" };
  let hidden: Hidden | undefined;
  let position = 0;
  let codeEnd = 0;

  for (const { found, ahead } of findMarks(text, messageTags)) {
    if (found.start < Math.max(position, codeEnd)) continue;
    if (!("name" in found)) {
      if (!isStray(found, ahead, hidden, current.to !== undefined)) codeEnd = found.end;
      continue;
    }
    if (isProse(found, ahead, hidden)) continue;
    if (!hidden) current.text += text.slice(position, found.start);
    position = found.end;
    if (found.form === "empty") continue;

    if (hidden) {
      if (found.name === hidden.name) hidden.depth += found.form === "opener" ? 1 : -1;
      if (hidden.depth === 0) hidden = undefined;
    } else if (found.name === "message") {
      if (found.form === "opener" && found.to === undefined) continue;
      stretches.push(current);
      current = { to: found.to, text: "" };
    } else if (found.form === "opener") {
      hidden = { name: found.name, depth: 1 };
      hiddenFrom = found.end;
    } else {
      // The opener was in the model's prompt, so all of the text so far was reasoning.
      guesses.push([...stretches, current].map((stretch) => stretch.text).join(""));
      stretches = [];
      current = { to: undefined, text: "" };
    }
  }
  if (hidden) guesses.push(text.slice(hiddenFrom));
  else current.text += text.slice(position);
  const trimmed = guesses.map((guess) => guess.trim());
  return { stretches: [...stretches, current], hidden: trimmed.filter((guess) => guess !== "") };
}

/** Whether what looks like code is only a stray mark that has paired with one beyond a real tag. */
function isStray(code: Code, ahead: Ahead, hidden: Hidden | undefined, inBlock: boolean): boolean {
  if (hidden) return swallowsCloser(code, ahead[hidden.name], hidden.depth);
  const breaksBlock =
    joinsBlocks(code, ahead) ||
    swallowsCloser(code, ahead.message) ||
    swallowsOpener(code, ahead.section);
  return (
    (inBlock && breaksBlock) ||
    swallowsOpener(code, ahead.block) ||
    swallowsSection(code, ahead.section) ||
    swallowsCloser(code, ahead.think) ||
    swallowsCloser(code, ahead.internal)
  );
}

/** An opener that may be prose opens a section only where a closer is left over for it. */
function isProse(tag: Tag, ahead: Ahead, hidden: Hidden | undefined): boolean {
  if (tag.form !== "opener") return tag.isPlaceholder && !hidden;
  const mayBeProse = tag.isPlaceholder || (tag.isMention && hidden !== undefined);
  return mayBeProse && (ahead[tag.name]?.count ?? 0) <= (hidden?.depth ?? 0);
}
