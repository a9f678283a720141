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
/** @typedef {ToolCall & {type: string, state: {status: string, input: object}}} Part */
/** @typedef {{type: string, properties: {info?: {id: string, parentID?: string}, part?: Part}}} Event */

/** @param {{directory: string}} context */
export const Toolwarden = async ({ directory }) => {
  /** @type {string[]} */
  let servers = [];
  /** @type {Map<string, string>} From a subagent's session to the one that the person started. */
  const roots = new Map();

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
     * A call that fails has no event after it but this one.
     * @param {{event: Event}} input
     */
    event: async ({ event: { type, properties } }) => {
      const { info, part } = properties;
      if (type === "session.created" && info?.parentID) roots.set(info.id, roots.get(info.parentID) ?? info.parentID);
      if (type === "message.part.updated" && part?.type === "tool" && part.state.status === "error")
        await report("tool.execute.after", part, part.state.input, part.state);
    },
  };
};
