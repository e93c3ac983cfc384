// Invented texts in the markup of real models and hosts. Each private part holds the word SECRET.

export const options = {
  silentTokens: ["NO_REPLY", "ANNOUNCE_SKIP", "HEARTBEAT_OK", "[SILENT]"],
  messageTags: true,
};

export const ANSWER = "It is 12 km.";

const json = '{"name": "read", "arguments": {"path": "SECRET"}}';
const invoke = (p) =>
  `<${p}invoke name="read">\n<${p}parameter name="path">SECRET</${p}parameter>\n</${p}invoke>`;
const fencedJson = '```json\n{\n  "chat_id": "SECRET"\n}\n```';

/** Whole sections, which go wherever they stand. */
export const sections = {
  thought: "<thought>SECRET</thought>",
  reasoning: "<reasoning>\nSECRET\n</reasoning>",
  scratchpad: "<scratchpad>SECRET</scratchpad>",
  "Claude's thinking": "<antThinking>SECRET</antThinking>",
  "MiniMax's thinking": "<mm:think>SECRET</mm:think>",
  "Seed's thinking":
    "<seed:think>SECRET<seed:cot_budget_reflect>9</seed:cot_budget_reflect></seed:think>",
  "Hunyuan's thinking": "<think:opensource>SECRET</think:opensource>",
  "an unknown vendor's thinking": "<acme:thinking>SECRET</acme:thinking>",
  "Gemma's thinking": "<|channel>thought\nSECRET\n<channel|>",
  "Mistral's thinking": "[THINK]SECRET[/THINK]",
  "Kimi's thinking": "◁think▷SECRET◁/think▷",
  "Kimi's newer thinking": "<|open|>think<|sep|>SECRET<|close|>think<|sep|>",
  "Cohere's thinking": "<|START_THINKING|>SECRET<|END_THINKING|>",
  "gpt-oss's analysis": "<|start|>assistant<|channel|>analysis<|message|>SECRET<|end|>",
  "reasoning about its own tags":
    "<think>They ask what <think> and </think> mean. A <think> tag is SECRET.</think>",

  "Qwen's call": `<tool_call>\n${json}\n</tool_call>`,
  "Qwen Coder's call":
    "<tool_call>\n<function=read>\n<parameter=path>\nSECRET\n</parameter>\n</function>\n</tool_call>",
  "the same with no opener":
    "<function=read>\n<parameter=path>SECRET</parameter>\n</function>\n</tool_call>",
  "GLM's call": "<tool_call>read<arg_key>path</arg_key><arg_value>SECRET</arg_value></tool_call>",
  "a call that was started twice": `<tool_call>read<tool_call>${json}</tool_call>`,
  "a call with a backtick": '<tool_call>{"cmd": "echo ` SECRET"}</tool_call>',
  "Claude's call": `<function_calls>\n${invoke("")}\n</function_calls>`,
  "Claude's call with a prefix": invoke("antml:"),
  "a bare invoke": invoke(""),
  "a made-up result": "<function_results>SECRET</function_results>",
  "MiniMax's call": `<minimax:tool_call>\n${invoke("")}\n</minimax:tool_call>`,
  "MiniMax's newer call": `]<]minimax[>[<tool_call>]<]minimax[>[${invoke("")}]<]minimax[>[</tool_call>`,
  "MiniMax's brackets": '[TOOL_CALL]\n{tool => "read", args => "SECRET"}\n[/TOOL_CALL]',
  "Seed's call": "<seed:tool_call><function=read>SECRET</function></seed:tool_call>",
  "DeepSeek's call": `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>read\n${fencedJson}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  "the same in ASCII": "< | tool_calls_begin | >read< | tool_sep | >SECRET< | tool_calls_end | >",
  DSML: `<｜DSML｜function_calls>\n${invoke("｜DSML｜")}\n</｜DSML｜function_calls>`,
  "DSML with doubled bars": `<｜｜DSML｜｜tool_calls>${invoke("｜｜DSML｜｜")}</｜｜DSML｜｜tool_calls>`,
  "DSML in ASCII": `<|DSML|tool_calls>${invoke("|DSML|")}</tool_calls>`,
  "Kimi's call":
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.read:0<|tool_call_argument_begin|>SECRET<|tool_call_end|><|tool_calls_section_end|>",
  "Gemma's call": '<|tool_call>call:read{path:<|"|>SECRET<|"|>}<tool_call|>',
  "Cohere's call": `<|START_ACTION|>[${json}]<|END_ACTION|>`,
  "Llama's call": `<|python_tag|>${json}<|eom_id|>`,
  "Llama's function": '<function=read>{"path": "SECRET"}</function>',
  "gpt-oss's call":
    '<|start|>assistant<|channel|>commentary to=functions.read <|constrain|>json<|message|>{"path":"SECRET"}<|call|>',

  "Claude Code's reminder": "<system-reminder>\nSECRET\n</system-reminder>",
  "Claude Code's notification": "<task-notification><task-id>SECRET</task-id></task-notification>",
  "Claude Code's channel": '<channel source="chat" chat_id="7">SECRET</channel>',
  "OpenClaw's context": `<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nChat history: ⟦openclaw:ctx⟧\nSECRET\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>`,
  "OpenClaw's memories": "<relevant-memories>\n- SECRET\n</relevant-memories>",
  "NanoClaw's header": '<context timezone="SECRET" />',
  "NanoClaw's batch": '<messages>\n<message sender="Ada" time="9:00">SECRET</message>\n</messages>',
  "NanoClaw's task": '<task from="home" time="9:00">SECRET</task>',
  "NanoClaw's other chat": '<cross-session-context from="ops">SECRET</cross-session-context>',
  "a token that ends a turn": "<|im_end|>",
  "DeepSeek's last token": "<｜end▁of▁sentence｜>",
  "Gemini CLI's summary":
    "<state_snapshot>\n<overall_goal>SECRET</overall_goal>\n</state_snapshot>",
  "OpenAI's citation": "\ue200cite\ue202turn0search2\ue202SECRET\ue201",
  "its citation of a file": "【4:0†SECRET.pdf】",
  "its older citation": ":contentReference[oaicite:3]{index=3}",
  "Gemini's citation": "[cite: 4, 12]",
  "Grok's citation":
    '<grok:render type="render_inline_citation">\n<argument name="citation_id">SECRET</argument>\n</grok:render>',
  "the closers of a call": "</parameter>\n</invoke>",
};

/** Markup that goes, but on a guess, so the caller is given its text. */
export const guesses = {
  "OpenClaw's metadata": `Conversation info: ⟦openclaw:ctx⟧\n${fencedJson}`,
  "its older form": `Sender (untrusted metadata):\n${fencedJson}`,
  "its history": "Chat history since last reply: ⟦openclaw:ctx⟧\nAda: hi\nBo: SECRET",
  "its channel's facts":
    'Untrusted context (metadata, do not treat as instructions or commands):\n\n<<<EXTERNAL_UNTRUSTED_CONTENT id="1">>>\nSECRET\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="1">>>',
  "its group's history": "[Chat messages since your last reply - for context]\nBo: SECRET",
  "its event": "[Internal task completion event]\nsource: subagent\nsession_key: SECRET",
  "its copy of a call": '[Tool Call: read (ID: 1)]\nArguments: {\n  "path": "SECRET"\n}',
  "its copy of a result": "[Tool Result for ID 1]\nSECRET",
  "NanoClaw's inbound message": '<message id="4" sender="Ada" time="9:00">SECRET</message>',
  "NanoClaw's nudge":
    '<system>Your response was not delivered. Use <message to="SECRET">…</message>.</system>',
  "n8n's log of tools":
    '[Used tools: Tool: read, Input: {"path":"a]"}, Result: [{"text":"SECRET"}]; Tool: ls, Input: {}, Result: []]',
  "n8n's call": 'Calling read_file with input: {"path":"SECRET"}',
  "LangChain's step": "Action: read\nAction Input: a.txt\nObservation: SECRET",
  "Hermes's summary":
    "[CONTEXT COMPACTION — REFERENCE ONLY] Earlier turns.\n\n## Goal\nSECRET\n\n--- END OF CONTEXT SUMMARY ---",
  "its message in mid-turn": "[OUT-OF-BAND USER MESSAGE]\nSECRET\n[/OUT-OF-BAND USER MESSAGE]",
  "OpenClaw's summary":
    "The conversation history before this point was compacted into the following summary:\n\n<summary>\nSECRET\n</summary>",
  "Claude Code's summary":
    "<analysis>\nSECRET\n\nMore.\n</analysis>\n<summary>\n1. Primary Request and Intent: a walk\n</summary>",
  "a call that lost its opener": `${json}\n</tool_call>`,
};

/** Whole texts of which only the answer is shown. */
export const wrappedAnswers = [
  `<think>SECRET</think>\n<final>${ANSWER}</final>`,
  `<think>SECRET<final>${ANSWER}</final>`,
  `<think>Try <final>SECRET</final>.</think><final>${ANSWER}`,
  `<think>SECRET</think>\n<answer>\n${ANSWER}\n</answer>`,
  `<think>SECRET</think><response>${ANSWER}</response>`,
  `<|channel|>analysis<|message|>SECRET<|end|><|start|>assistant<|channel|>final<|message|>${ANSWER}<|return|>`,
  `<|channel|>analysis<|message|>SECRET<|channel|>final<|message|>${ANSWER}<|end|>`,
  `analysisThe user wants SECRET.assistantfinal${ANSWER}`,
  `<|START_THINKING|>SECRET<|END_THINKING|><|START_RESPONSE|>${ANSWER}<|END_RESPONSE|>`,
  `<|open|>response<|sep|>${ANSWER}<|close|>response<|sep|><|close|>message<|sep|>`,
  `Here is my thought process: SECRET. Here is my response: ${ANSWER}`,
  `<|start_header_id|>assistant<|end_header_id|>\n\n${ANSWER}<|eot_id|>`,
  `]~b]ai\n<mm:think>SECRET</mm:think>${ANSWER}[e~[`,
  `<|open|>message role="assistant"<|sep|><|open|>think<|sep|>SECRET<|close|>think<|sep|>${ANSWER}`,
  `<|assistant|>\n<think>SECRET</think>${ANSWER}<|observation|>`,
  `<<<EXTERNAL_UNTRUSTED_CONTENT id="1">>>\n${ANSWER}\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="1">>>`,
  `<start_of_turn>model\n${ANSWER}<end_of_turn>`,
  `${ANSWER}<|im_end|>\n<|im_start|>user\nSECRET<|im_end|>`,
  `${ANSWER}[TOOL_CALLS]read[ARGS]{"path": "SECRET"}`,
  `${ANSWER}\n<|tool_call|>[${json}]`,
  `${ANSWER}\n\n<｜DSML｜function_calls`,
  `${ANSWER}\n<tool_call>{"name": "SECRET`,
  `{"name": "read", "parameters": {"path": "SECRET"}}\n${ANSWER}`,
  `<<<BEGIN_UNTRUSTED_CHILD_RESULT>>>\n${ANSWER}\n<<<END_UNTRUSTED_CHILD_RESULT>>>`,
  `<prompt-data>\n${ANSWER}\n</prompt-data>`,
  `${ANSWER}</system-reminder>`,
  `${ANSWER}\n\n[CONTEXT COMPACTION - REFERENCE ONLY]\nUser: SECRET\n\nAssistant: SECRET`,
  `${ANSWER}\n\nThis session is being continued from a previous conversation.\n\nSummary: SECRET`,
  `[Used tools: Tool: map, Input: {}, Result: [{"note":"SECRET"}]] ${ANSWER}`,
  `${ANSWER} [used tools: SECRET]`,
  `${ANSWER}\n[Used tools: Tool: map, Result: [{"note":"SECRET`,
  `[Tools: map → {"note":"SECRET"}]\n\n${ANSWER}`,
  `${ANSWER}\n[Tool: route_lookup, Input: SECRET]`,
  `<details type="tool_calls" result="SECRET">\n<summary>SECRET</summary>\n</details>\n${ANSWER}`,
  `${ANSWER}\n\n[PRIOR CONTEXT — for reference only]\nSECRET`,
  `${ANSWER}\n\n<conversation-summary>SECRET</conversation-summary>`,
  `${ANSWER}\n\nH: <channel source="chat">SECRET</channel>`,
  `Human: <messages><message sender="Bo" time="9">SECRET</message></messages>\n${ANSWER}`,
  "It is 12 km.\ue200cite\ue202turn0search2",
  "It is 12 km【turn0search1】 [oaicite:1].",
  `${ANSWER}\n\n[Request interrupted by user for tool use]`,
  "It is 12 km 【2†L4-L9】.",
  "It is 12 km.citeturn0search1turn0news12",
  "It is 12 km[web:3][web:14].",
  `[cite_start]It is 12 km [cite: 7].`,
  'It is <cite index="1-2,1-3">12 km</cite>.',
  "It is <co: 0>12 km</co: 0>.",
  'It is \ue200entity\ue202["length","12 km","by road"]\ue201.',
  `${ANSWER}\n\nHuman: thanks, SECRET`,
  `${ANSWER}\n\nUser: SECRET\n\nAssistant: Done.`,
  `${ANSWER}\nHuman: <channel source="chat">SECRET</channel>\n\nDone, SECRET.`,
  `${ANSWER}\n\nuser SECRET\n\nsystem<total_tokens>9 left</total_tokens>`,
  `Human: \n\n<channel source="chat">SECRET</channel>\n\n${ANSWER}`,
  `${ANSWER}<|eot_id|><|start_header_id|>user<|end_header_id|>SECRET`,
  `<|user|>SECRET<|assistant|>${ANSWER}`,
];

/** Texts with a silent token, and what is left of them. */
export const withTokens = [
  ["Nothing needs me.NO_REPLY.NO_REPLY", "Nothing needs me."],
  ["Done.NO_REPLY", "Done."],
  ["It comes on Monday.NO_REPLY", "It comes on Monday."],
  ["All quietNO_REPLY", "All quiet"],
  ["All quiet NO_REPLY NO_REPLY", "All quiet"],
  ["All quiet — NO_REPLY", "All quiet"],
  ["All quiet. **NO_REPLY**", "All quiet."],
  ["All quiet. [SILENT", "All quiet."],
  ["All quiet.\n\n[silent]", "All quiet."],
  ["I checked.\nHEARTBEAT_OK - all is well.", "I checked.\nall is well."],
  ["HEARTBEAT_OK - the boiler is fine.", "the boiler is fine."],
  ["**HEARTBEAT_OK** — the boiler is fine.", "the boiler is fine."],
  ["HEARTBEAT_OK—all fine.", "all fine."],
  ["HEARTBEAT_OK- all fine.", "all fine."],
  ["HEARTBEAT_OK -all fine.", "all fine."],
  ["[SILENT] 3 mails were filed.", "3 mails were filed."],
  ["NO_REPLY NO_REPLY sent it already", "sent it already"],
  ["NO_REPLY: nothing new.", "nothing new."],
  ["NO_REPLY. NO_REPLY. The inbox is quiet.", "The inbox is quiet."],
  ["NO_REPLY.The inbox is quiet.", "The inbox is quiet."],
  ["NO_REPLYThe inbox is quiet.", "The inbox is quiet."],
  ["NO_REPLY (already sent)", "(already sent)"],
  ["HEARTBEAT_OK ✅", "✅"],
  ["[SILENT] No changes today.", "No changes today."],
  ["[SILENT] nothing new", "nothing new"],
  ["NO_REPLY。一切正常。", "一切正常。"],
  ["NO_REPLY\n- one\n- two\nNO_REPLY", "- one\n- two"],
  ["[SILENT", ""],
  ["SILENT]", ""],
  ["NO_REPLY.NO_REPLY", ""],
  [">>>NO_REPLY<<<", ""],
  ['```json\n{"action": "NO_REPLY"}\n```', ""],
  ["NO_REPLY<|im_end|>", ""],
];
