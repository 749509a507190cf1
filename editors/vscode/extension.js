// Starts `sward lsp`, and starts it again when its settings change.

const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

// Other schemes hold old versions of a file, as in a diff.
const documentSelector = [
  ...["file", "untitled"].flatMap((scheme) => ["wgsl", "glsl"].map((language) => ({ scheme, language }))),
  ...["**/scene.ron", "**/presets/*/*.ron", "**/*.{en,ko}.md"].map((pattern) => ({ scheme: "file", pattern })),
];

/** @type {LanguageClient | undefined} */
let client;
let lastStart = Promise.resolve();

async function stop() {
  if (client?.isRunning()) await client.dispose();
}

/** @param {import("vscode").LogOutputChannel} outputChannel */
async function start(outputChannel) {
  await stop();
  const settings = workspace.getConfiguration("sward");
  const args = settings.get("showUnsaved") ? ["lsp", "--show-unsaved"] : ["lsp"];
  const command = settings.get("path", "sward");
  client = new LanguageClient("sward", "Sward", { command, args }, { documentSelector, outputChannel });
  await client.start();
}

/** @param {import("vscode").ExtensionContext} context */
function activate(context) {
  const output = window.createOutputChannel("Sward", { log: true });
  const restart = () => {
    lastStart = lastStart
      .then(() => start(output))
      .catch(() => void window.showErrorMessage("Sward did not start. Set `sward.path` to where the program is."));
  };
  const watch = workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("sward") && restart());
  context.subscriptions.push(output, watch);
  restart();
}

module.exports = { activate, deactivate: stop };
