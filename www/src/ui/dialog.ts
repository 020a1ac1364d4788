/** A modal dialog that leaves the page when it closes. */
export function openDialog(root: ParentNode, label: string): HTMLDialogElement {
  const dialog = document.createElement("dialog");
  dialog.className = "card";
  dialog.ariaLabel = label;
  dialog.addEventListener("close", () => dialog.remove());
  root.append(dialog);
  return dialog;
}
