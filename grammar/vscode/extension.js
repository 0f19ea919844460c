// Starts `swc lsp`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const DOCUMENTS = [
  { scheme: "file", language: "sw" },
  { scheme: "untitled", language: "sw" },
  { scheme: "file", language: "json", pattern: "**/.swc/workflows/*.json" },
];

let client;
let restarting = Promise.resolve();

function activate(context) {
  // One restart at a time, or two servers could be left running.
  const restart = () => (restarting = restarting.then(stop).then(start));
  context.subscriptions.push(
    vscode.commands.registerCommand("swc.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("swc.path") && restart()),
  );
  return restart();
}

async function start() {
  if (!vscode.workspace.isTrusted) return;
  const command = vscode.workspace.getConfiguration("swc").get("path") || "swc";
  // The server itself asks for the files that it needs watched.
  const options = { documentSelector: DOCUMENTS };
  client = new LanguageClient("swc", "swc", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot run "${command} lsp". Install swc, or set swc.path to where it is.`);
  }
}

async function stop() {
  const running = client;
  client = undefined;
  // A server that does not stop in time is ended by the client library.
  if (running?.isRunning()) await running.stop().catch(() => {});
}

module.exports = { activate, deactivate: stop };
