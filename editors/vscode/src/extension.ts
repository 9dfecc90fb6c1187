import { commands, window, workspace, type ExtensionContext } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const PATH_SETTING = "loot.path";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("loot.restart", restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(PATH_SETTING)) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.dispose();
  }
}

async function restart(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration().get<string>(PATH_SETTING, "lootc");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "loot" }));
  client = new LanguageClient("loot", "Loot", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void offerSetting(command);
  }
}

async function offerSetting(command: string): Promise<void> {
  const message = `Could not run "${command}". Install lootc, or say where it is.`;
  if (await window.showErrorMessage(message, "Set its path")) {
    await commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  }
}
