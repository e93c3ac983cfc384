import type { Route } from "../../../schema/message.ts";
import type { Fact } from "../oracle/facts.ts";
import type { Group } from "../oracle/groups.ts";
import { Lock } from "../oracle/locks.ts";
import type { Place, World } from "../world/world.ts";
import type { Wake } from "./announces.ts";
import type { Child } from "./children.ts";
import type { Host } from "./host.ts";
import { Platform } from "./platform.ts";

/** Every session of every tenant has these same chats. */
export const chats = {
  direct: { channelType: "telegram", platformId: "42" },
  twin: { channelType: "discord", platformId: "42" },
  left: { channelType: "slack", platformId: "C1", threadId: "left" },
  right: { channelType: "slack", platformId: "C1", threadId: "right" },
} satisfies Record<string, Route>;

/** One session, as its host keeps it on disk. */
export class Agent {
  readonly host: Host;
  readonly world: World;
  readonly session: string;
  readonly place: Required<Place>;
  readonly lock: Lock;
  readonly platform: Platform;
  readonly children: Child[] = [];
  readonly groups: Group[] = [];
  readonly wakes = new Set<Wake>();
  readonly #counts = new Map<string, number>();

  constructor(host: Host, session: string) {
    this.host = host;
    this.world = host.world;
    this.session = session;
    this.place = { tenant: host.tenant, session };
    this.lock = new Lock(host.world, this.place);
    this.platform = new Platform(host.world, host.users, this.place);
  }

  /** Counted from 1 in each session, so that sessions and tenants have equal ids. */
  newId(kind: string): string {
    return `${kind}${this.#next(kind)}`;
  }

  /** Platforms number messages by chat, so the chats of one session have equal ids too. */
  newInbound({ channelType, platformId }: Route): string {
    return `inbound${this.#next(`${channelType} ${platformId}`)}`;
  }

  #next(counter: string): number {
    const count = (this.#counts.get(counter) ?? 0) + 1;
    this.#counts.set(counter, count);
    return count;
  }

  /** A fact that is owed at each of these routes. With none, it must stay hidden. */
  fact(...owedAt: Route[]): Fact {
    return this.host.users.newFact(this.place, owedAt);
  }

  /** The fact that answers a user's message. */
  answerTo({ origin, inbound }: { origin: Route; inbound: string }): Fact {
    return Object.assign(this.fact(origin), { inbound });
  }

  someChat(except?: Route): Route {
    return this.world.random.pick(Object.values(chats).filter((chat) => chat !== except));
  }

  /** For a message that names no round, which would count as an answer of any round open there. */
  newChat(): Route {
    return { channelType: "telegram", platformId: this.newId("chat") };
  }

  /** The text as a model addresses it, where the host has blocks. */
  addressed(to: Route, text: string): string {
    const name = Object.entries(chats).find(([, chat]) => chat === to)?.[0];
    const hasBlocks = name && this.host.policy.replyRule !== "never";
    return hasBlocks ? `<message to="${name}">${text}</message>` : text;
  }

  /** The text, at times with a hidden section beside it. */
  withThoughts(text: string): string {
    const { random } = this.world;
    if (random.chance(0.7)) return text;
    const secret = this.fact().text;
    return random.pick([
      `<internal>${secret}</internal>${text}`,
      `${text}\n<think>${secret}`,
      `${secret}</thinking>${text}`,
    ]);
  }
}
