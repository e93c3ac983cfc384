// Finds sessions by what an operator types: a chat, or part of a name, in any letter case.
import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Query } from "../../schema/reads.ts";
import { chats, sessions } from "../../schema/tables/index.ts";
import type { ChatAddress } from "../../schema/tables/sessions.ts";

interface TypedChat {
  channelType?: string;
  platformId: string;
}

export function matches(tenant: string, { chat, q }: Query<"sessions">): SQL | undefined {
  const hasName = q === undefined ? undefined : sql`${sessions.name} glob ${`*${anyCase(q)}*`}`;
  if (chat === undefined) return and(eq(sessions.tenant, tenant), hasName);
  const readings = readingsOf(chat);
  const used = readings.map((typed) => sessionsWith(tenant, typed));
  // Leave out `sessions.tenant`, so that SQLite starts from the chat's index instead of scanning
  // the tenant's sessions.
  return and(sql`${sessions.key} in (${sql.join(used, sql` union all `)})`, hasName);
}

export function matchedChat(known: ChatAddress[], chat: string): ChatAddress | undefined {
  const readings = readingsOf(chat.toLowerCase());
  return known.find((one) =>
    readings.some(
      ({ channelType = one.channelType, platformId }) =>
        channelType === one.channelType && platformId === one.platformId.toLowerCase(),
    ),
  );
}

/**
 * The page and the command print a chat as "telegram 500123, thread 7". A platform's id may itself
 * hold a space or a colon, so the whole text is tried as an id too.
 */
function readingsOf(text: string): TypedChat[] {
  const whole = { platformId: text };
  const chat = text.replace(/, thread .*/is, "").trim();
  const [, channel, platformId] = /^([^\s:]+)[\s:]+(.+)$/s.exec(chat) ?? [];
  if (channel && platformId) return [whole, { channelType: channel.toLowerCase(), platformId }];
  return chat === text || chat === "" ? [whole] : [whole, { platformId: chat }];
}

function sessionsWith(tenant: string, { channelType, platformId }: TypedChat): SQL {
  const pattern = anyCase(platformId);
  // Every spelling of the id sorts between these two, so the index still narrows the search.
  const forms = [...platformId].map(formsOf);
  const [first, last] = [0, -1].map((end) => forms.map((all) => all.at(end)).join(""));
  const where = and(
    eq(chats.tenant, tenant),
    sql`${chats.id} between ${first} and ${last}`,
    sql`+${chats.id} glob ${pattern}`,
    channelType === undefined ? undefined : mayBeOn(channelType),
  );
  return sql`select ${chats.sessionKey} from ${chats} where ${where}`;
}

/** Only a session's latest chats are kept with their channels. An older one may be on any. */
function mayBeOn(channelType: string): SQL {
  return sql`(select coalesce(max(known.value ->> 'channelType' = ${channelType}), true)
    from ${sessions} as own, json_each(own.chats) as known
    where own.key = ${chats.sessionKey} and known.value ->> 'platformId' = ${chats.id})`;
}

/** A character in each letter case, in sorting order. */
function formsOf(character: string): string[] {
  const forms = new Set([character, character.toLowerCase(), character.toUpperCase()]);
  return [...forms].filter((form) => [...form].length === 1).sort();
}

/** SQLite's `like` ignores case only in ASCII, so each letter becomes a class, such as `[Éé]`. */
function anyCase(text: string): string {
  const classes = [...text].map((character) => {
    const forms = formsOf(character);
    return forms.length > 1 || "*?[".includes(character) ? `[${forms.join("")}]` : character;
  });
  return classes.join("");
}
