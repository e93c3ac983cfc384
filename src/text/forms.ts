// The markup that models and hosts write, as data. To support another model, add its spellings here.

/**
 * - `reasoning`, `context` (a host's prompt, echoed) and `call` (a tool call or its result) are
 *   hidden sections. They differ in what a closer does that has no opener: see `scan.ts`.
 * - `answer` wraps the reply: its tags go and its text stays.
 * - `block` is `<message>`.
 * - `marker` stands alone, and goes.
 */
export type MarkupKind = "reasoning" | "context" | "call" | "answer" | "block" | "marker";

interface Form {
  kind: MarkupKind;
  /** Tags of one name close each other. Left out, each spelling is its own name. */
  name?: string;
  /**
   * Text in this form could be meant for the user. It is stored for `release` even if the section
   * was properly closed.
   */
  isGuess?: boolean;
}

export interface XmlForm extends Form {
  /** In lower case, with no vendor's prefix. */
  spellings: readonly string[];
  /** The name is an ordinary word, so inside an XML document it is data. */
  isEveryday?: boolean;
  /** An opener is markup only where this sticky pattern matches at its "<". */
  onlyIf?: RegExp;
}

/** A form that is not XML. In a spelling, "|" also stands for "｜", and "_" for "▁". */
export interface LiteralForm extends Form {
  openers?: readonly string[];
  closers?: readonly string[];
  markers?: readonly string[];
  /**
   * The spellings are ordinary phrases, so they are markup only if both opener and closer are
   * present.
   */
  needsPartner?: boolean;
  /**
   * The opener starts the answer of a model that always reasons first. All text before it is
   * reasoning, even if no tag opened that.
   */
  endsReasoning?: boolean;
}

const words = (list: string): string[] => list.trim().split(/\s+/);

/** A prefix or suffix that a vendor adds to a tag's name, as in `<mm:think>` and `<think:opensource>`. */
export const VENDOR = /^(?:antml|atem|mm|minimax|seed|r):|^longcat_|:opensource$/;

export const XML_FORMS: readonly XmlForm[] = [
  // Models open with one spelling and close with another, so these share a name.
  { kind: "reasoning", name: "think", spellings: words("think thinking antthinking") },
  { kind: "reasoning", name: "think", spellings: words("thought reasoning"), isEveryday: true },
  { kind: "reasoning", spellings: words("internal scratchpad"), isEveryday: true },
  { kind: "reasoning", spellings: words("inner_monologue cot_budget_reflect") },

  { kind: "answer", spellings: ["final"], isEveryday: true },
  // Hunyuan and Granite wrap the answer that follows their reasoning.
  {
    kind: "answer",
    spellings: words("answer response"),
    onlyIf: /(?<=<\/think>\s*)<\w+>(?!\s*<\w)/iy,
  },

  // Qwen, GLM, Hermes, MiniMax, Seed, Claude, OLMo, DeepSeek's DSML and others.
  {
    kind: "call",
    spellings: words(`
      tool_call tool_calls tool_use tool_code tool_result tool_response tool_output toolcall
      function_call function_calls function_result function_results function_response
      use_mcp_tool tool_use_error arg_key arg_value`),
  },
  { kind: "call", spellings: ["invoke"], isEveryday: true, onlyIf: /<[^<>]*\sname\s*=/y },
  // Qwen Coder and Llama write <function=search>. A plain <function> may be anyone's XML.
  { kind: "call", spellings: ["function"], onlyIf: /<function=/y },
  { kind: "call", spellings: ["parameter"], onlyIf: /<(?:parameter=|[|｜]|antml:)/y },

  // Claude Code.
  {
    kind: "context",
    spellings: words(`
      system-reminder system_reminder task-notification teammate-message cross-session-message
      command-name command-message command-args local-command-stdout local-command-stderr
      local-command-caveat bash-input bash-stdout bash-stderr user-prompt-submit-hook
      ide_selection ide_opened_file new-diagnostics persisted-output`),
  },
  { kind: "context", spellings: ["channel"], onlyIf: /<channel source="/y },
  // OpenClaw.
  {
    kind: "context",
    spellings: words("relevant-memories relevant_memories active_memory_plugin previous_response"),
  },
  // Summaries of a compacted history.
  { kind: "context", spellings: ["state_snapshot"] },
  {
    kind: "context",
    spellings: words("conversation-summary conversation_summary compaction_summary"),
    isEveryday: true,
  },
  // Open WebUI keeps reasoning and tool calls in the history in this form.
  {
    kind: "context",
    spellings: ["details"],
    onlyIf: /<details type="(?:reasoning|tool_calls|code_interpreter)"/y,
  },
  // NanoClaw. Its inbound <message> is in `INBOUND_MESSAGE`.
  {
    kind: "context",
    spellings: words(
      "cross-session-context dm-history channel-history system_response quoted_message",
    ),
  },
  {
    kind: "context",
    spellings: ["messages"],
    onlyIf: /<messages>\s*<message [^<>]*?sender="[^"<>]*" time="/y,
  },
  { kind: "context", spellings: ["context"], onlyIf: /<context timezone="[^"<>]*" ?\/>/y },
  { kind: "context", spellings: ["task"], onlyIf: /<task (?:from="[^"<>]*" )?time="/y },
  { kind: "context", spellings: ["webhook"], onlyIf: /<webhook (?:from="[^"<>]*" )?source="/y },

  // OpenClaw quotes a child's result in these. The result is owed to the user, so it stays.
  { kind: "marker", spellings: words("prompt-data untrusted-text") },
  { kind: "marker", spellings: words("eos bos"), onlyIf: /<(?:seed:\w+|eos|bos)>/y },
];

/** The attributes with which NanoClaw shows the model a user's message. */
export const INBOUND_MESSAGE = /\ssender="[^"]*" time="/;

/** One section, from pairs of an opener and its closer. */
function section(kind: MarkupKind, name: string, ...pairs: [string, string][]): LiteralForm {
  return { kind, name, openers: pairs.map(([a]) => a), closers: pairs.map(([, b]) => b) };
}

/** Where one spelling starts another, the longer wins. Any other `<|token|>` is a marker. */
export const LITERAL_FORMS: readonly LiteralForm[] = [
  section(
    "reasoning",
    "think",
    ["<|channel>thought", "<channel|>"], // Gemma
    ["[THINK]", "[/THINK]"], // Mistral
    ["◁think▷", "◁/think▷"], // Kimi
    ["<|open|>think<|sep|>", "<|close|>think<|sep|>"], // Kimi
    ["<|START_THINKING|>", "<|END_THINKING|>"], // Cohere
    ["<|inner_prefix|>", "<|inner_suffix|>"], // Apertus
    ["<|begin_of_thought|>", "<|end_of_thought|>"], // OpenThinker
  ),
  {
    ...section("reasoning", "granite", ["Here is my thought process:", "Here is my response:"]),
    needsPartner: true,
    isGuess: true,
  },

  section("call", "calls", ["<|tool_calls_begin|>", "<|tool_calls_end|>"]), // DeepSeek
  section("call", "outputs", ["<|tool_outputs_begin|>", "<|tool_outputs_end|>"]), // DeepSeek
  section("call", "section", ["<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"]), // Kimi
  section(
    "call",
    "call",
    ["<|tool_call_begin|>", "<|tool_call_end|>"], // DeepSeek, Kimi
    ["<|tool_output_begin|>", "<|tool_output_end|>"], // DeepSeek
    ["<|open|>tools", "<|close|>tools"], // Kimi
    ["<|tool_call>", "<tool_call|>"], // Gemma
    ["<|tool_response>", "<tool_response|>"], // Gemma
    ["<start_function_call>", "<end_function_call>"], // Gemma
    ["<|START_ACTION|>", "<|END_ACTION|>"], // Cohere
    ["<|START_TOOL_RESULT|>", "<|END_TOOL_RESULT|>"], // Cohere
    ["<|tool_call_start|>", "<|tool_call_end|>"], // LFM
    ["<|tools_prefix|>", "<|tools_suffix|>"], // Apertus
    ["<|action_start|>", "<|action_end|>"], // InternLM
    ["[TOOL_CALL]", "[/TOOL_CALL]"], // MiniMax
    ["[TOOL_RESULT]", "[/TOOL_RESULT]"], // MiniMax
    ["[TOOL_RESULTS]", "[/TOOL_RESULTS]"], // Mistral
  ),
  // These have no closer of their own. They last until a token that ends the model's message.
  {
    kind: "call",
    name: "turn",
    openers: [
      ...["<|channel|>analysis", "<|channel|>commentary to=", "<|start|>assistant to="], // gpt-oss
      ...["<|start|>functions.", "assistantcommentary to=", "assistantanalysis"], // gpt-oss
      ...words("<|python_tag|> <|python_start|>"), // Llama
      ...words("[TOOL_CALLS] <|tool_call|> <|function_call|>"), // Mistral, Granite, GigaChat
      ...words("<|im_start|>user <|im_start|>system <|im_start|>tool <start_of_turn>user"),
      ...words("<|start_header_id|>user <|start|>user <|user|> <|User|>"),
    ],
    closers: words(`
      <|end|> <|call|> <|return|> <|eom|> <|eot|> <|eom_id|> <|eot_id|> <|python_end|> <|/tool_call|>
      <|im_end|> <|end_of_text|> <end_of_turn> <turn|> <|assistant|> <|Assistant|>`),
  },

  section("context", "openclaw", [
    "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>",
    "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>",
  ]),

  {
    kind: "answer",
    name: "answer",
    // A server that drops gpt-oss's tokens leaves the words between them, as in "assistantfinal".
    openers: ["<|channel|>final", "assistantfinal", "[BEGIN FINAL RESPONSE]"],
    endsReasoning: true,
  },
  {
    kind: "answer",
    name: "answer",
    openers: words(`
      <|START_RESPONSE|> <|START_TEXT|> <|begin_of_solution|> <|open|>response<|sep|>`),
  },
  {
    kind: "marker",
    markers: [
      ...words(`
        <|start|>assistant <|channel|>commentary <|constrain|>json <|im_start|>assistant
        <|start_header_id|>assistant <|start_of_role|>assistant <start_of_turn>model <|turn>model
        <|close|>response <|close|>message ]<]minimax[>[ [e~[ ]~b]ai
        <<<BEGIN_UNTRUSTED_CHILD_RESULT>>> <<<END_UNTRUSTED_CHILD_RESULT>>>`),
      "<|start|>assistant to=user",
      '<|open|>message role="assistant"',
      "[END FINAL RESPONSE]",
    ],
  },
];
