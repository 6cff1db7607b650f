import { render } from "preact";
import { starters, Workbench } from "./shell/workbench";
import { ask } from "./state/engine";
import { openLink, take } from "./state/files";
import { complain } from "./state/notices";
import { followTheWork } from "./state/run";
import { work } from "./state/work";

async function begin(): Promise<void> {
  const asked = ask("starters", {}); // first, so that there is a way out of a study that is slow to read
  await openLink();
  followTheWork();
  starters.value = await asked;
  const [first] = starters.value;
  if (first && !work.value) take({ name: first.name, text: first.text, files: {} });
}

const root = document.getElementById("workbench") as HTMLElement;
root.replaceChildren();
render(<Workbench />, root);
addEventListener("hashchange", openLink);
begin().catch(complain);
