// `toolwarden connect opencode` writes this file, and `toolwarden disconnect opencode` removes it.
import { spawn } from "node:child_process";

const command = "";

/**
 * Runs Toolwarden's hook on one event, and gives what it printed.
 * @param {object} event
 * @returns {Promise<string>}
 */
function send(event) {
  return new Promise((resolve) => {
    const child = spawn("/bin/sh", ["-c", command], { stdio: ["pipe", "pipe", "ignore"], timeout: 60_000 });
    let answer = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (answer += text));
    child.on("error", () => resolve(""));
    child.on("close", () => resolve(answer));
    // A hook that ends without reading has given no answer, which is dealt with below.
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  });
}

/** @typedef {{tool: string, sessionID: string, callID: string, args?: object}} ToolCall */
/** @typedef {{type: string, text?: string, synthetic?: boolean}} Text */
/** @typedef {ToolCall & Text & {time?: {end?: number}, state: {status: string, input: object}}} Part */
/** @typedef {{id: string, parentID?: string}} Session */
/** @typedef {{type: string, properties: {sessionID?: string, info?: Session, part?: Part}}} Event */

/** @param {{directory: string}} context */
export const Toolwarden = async ({ directory }) => {
  /** @type {string[]} */
  let servers = [];
  /** @type {Map<string, string>} From a subagent's session to the one that the person started. */
  const roots = new Map();
  /** @type {Map<string, string | undefined>} The model's last text in each session. */
  const replies = new Map();

  /**
   * Tells of a session's event without waiting for the hook. A subagent's are left out.
   * @param {string} name
   * @param {string} session
   * @param {object} [fields]
   */
  const note = (name, session, fields) => {
    const timestamp = new Date().toISOString();
    if (!roots.has(session)) void send({ hook_event_name: name, session_id: session, cwd: directory, timestamp, ...fields });
  };

  /**
   * @param {string} name
   * @param {ToolCall} call
   * @param {object | undefined} args
   * @param {object} [state]
   */
  const report = (name, call, args, state) =>
    send({
      hook_event_name: name,
      session_id: roots.get(call.sessionID) ?? call.sessionID,
      agent_id: roots.has(call.sessionID) ? call.sessionID : undefined,
      cwd: directory,
      tool_name: call.tool,
      tool_use_id: call.callID,
      tool_input: args,
      tool_response: state,
      mcp_servers: servers,
    });

  return {
    /** @param {{mcp?: object}} config */
    config: async (config) => {
      servers = Object.keys(config.mcp ?? {});
    },
    /**
     * @param {ToolCall} call
     * @param {{args: object}} output
     */
    "tool.execute.before": async (call, { args }) => {
      const answer = await report("tool.execute.before", call, args);
      if (!answer) throw new Error("Toolwarden: its hook gave no answer; run `toolwarden doctor`");
      const { decision, reason } = JSON.parse(answer);
      if (decision !== "allow") throw new Error(reason);
    },
    /**
     * @param {ToolCall} call
     * @param {object} output
     */
    "tool.execute.after": async (call, output) => {
      await report("tool.execute.after", call, call.args, { ...output, status: "completed" });
    },
    /**
     * @param {{sessionID: string}} input
     * @param {{parts: Text[]}} output
     */
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      note("chat.message", sessionID, { prompt: typed.map((part) => part.text).join("\n") });
    },

    /**
     * A call that fails has no event after it but this one.
     * @param {{event: Event}} input
     */
    event: async ({ event: { type, properties } }) => {
      const { sessionID, info, part } = properties;
      if (type === "session.created" && info?.parentID) roots.set(info.id, roots.get(info.parentID) ?? info.parentID);
      if ((type === "session.created" || type === "session.deleted") && info) note(type, info.id);
      if (type === "message.part.updated" && part?.type === "text" && part.time?.end) replies.set(part.sessionID, part.text);
      if (type === "session.idle" && sessionID && replies.has(sessionID)) {
        note(type, sessionID, { last_assistant_message: replies.get(sessionID) });
        replies.delete(sessionID);
      }
      if (type === "message.part.updated" && part?.type === "tool" && part.state.status === "error")
        await report("tool.execute.after", part, part.state.input, part.state);
    },
  };
};
