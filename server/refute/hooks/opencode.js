// Written by `refute init`. OpenCode has no hook commands, so this asks `refute hook` for it.
import { execFile } from "node:child_process";

const [program, ...args] = ["refute", "hook"];

export const Refute = async ({ client, directory }) => {
  const sentBack = new Set();
  const interrupted = new Set();

  const ask = (id, name, fields) =>
    new Promise((resolve) => {
      const child = execFile(program, args, { cwd: directory, timeout: 180_000 }, (error, reply) =>
        resolve(error ? { systemMessage: `refute could not check: ${error}` } : JSON.parse(reply)),
      );
      child.stdin.on("error", () => {});
      child.stdin.end(
        JSON.stringify({ session_id: id, cwd: directory, hook_event_name: name, ...fields }),
      );
    });

  const stop = async (id) => {
    const path = { id };
    const again = sentBack.delete(id);
    if (interrupted.has(id) || (await client.session.get({ path })).data?.parentID) return;
    const last = (await client.session.messages({ path })).data?.at(-1);
    const texts = last?.parts.filter((part) => part.type === "text").map((part) => part.text);
    const reply = await ask(id, "Stop", {
      stop_hook_active: again,
      last_assistant_message: texts?.join("\n"),
    });
    if (reply.reason) {
      sentBack.add(id);
      const { agent, providerID, modelID } = last?.info ?? {};
      const parts = [{ type: "text", text: reply.reason }];
      await client.session.prompt({ path, body: { agent, model: { providerID, modelID }, parts } });
    } else if (reply.systemMessage) {
      await client.tui.showToast({ body: { message: reply.systemMessage, variant: "warning" } });
    }
  };

  return {
    "chat.message": async ({ sessionID }) => {
      interrupted.delete(sessionID);
      if (!sentBack.has(sessionID)) await ask(sessionID, "UserPromptSubmit");
    },
    event: async ({ event }) => {
      if (event.type === "session.error") interrupted.add(event.properties.sessionID);
      if (event.type === "session.idle") await stop(event.properties.sessionID);
    },
  };
};
