import * as vscode from 'vscode';

export interface Checked {
  objection?: string;
}

/** Asks until `check`, which may take a while, has no objection. What it turns down stays in the box. Undefined if the user gave up. */
export function askChecked<Result extends Checked>(
  look: Partial<Pick<vscode.InputBox, 'title' | 'prompt' | 'placeholder' | 'password' | 'value'>>,
  check: (text: string) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const box = Object.assign(vscode.window.createInputBox(), look, { ignoreFocusOut: true });
  return new Promise<Result | undefined>((resolve, reject) => {
    let isOpen = true;
    const submit = async (): Promise<void> => {
      box.busy = true;
      const result = await check(box.value);
      if (!isOpen) return;
      box.busy = false;
      if (result.objection) box.validationMessage = result.objection;
      else resolve(result);
    };
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidAccept(() => box.busy || submit().catch(reject));
    box.onDidHide(() => {
      isOpen = false;
      resolve(undefined);
    });
    box.show();
  }).finally(() => box.dispose());
}
