// Moves the keyboard's focus along when a key opens a menu or replaces the view. Streamlit leaves it behind.

const CONTROL = "button:enabled, input:enabled, textarea, a[href]";
const PATIENCE = 15_000;

function when(find, act, until = Date.now() + PATIENCE) {
  const found = find();
  if (found) act(found);
  else if (Date.now() < until) setTimeout(when, 100, find, act, until);
}

function follow({ key, target }) {
  if (!["Enter", " "].includes(key) || !target.matches?.("button")) return;
  if (target.matches('[data-testid="stPopoverButton"][aria-expanded="false"]')) {
    const inMenu = () => document.querySelector(`[data-testid="stPopoverBody"] :is(${CONTROL})`);
    when(inMenu, (control) => document.activeElement === target && control.focus());
    return;
  }
  const isDrawn = () => !target.isConnected && document.querySelector('[data-test-script-state="notRunning"]');
  when(isDrawn, () => {
    if (document.activeElement !== document.body) return;
    const view = document.querySelector('[class*="st-key-label-view-"]') ?? document.getElementById("stMain");
    if (!view.hasAttribute("tabindex")) view.tabIndex = -1;
    view.focus({ preventScroll: true });
  });
}

if (!window.textlabFollowsKeys) window.addEventListener("keydown", follow, true);
window.textlabFollowsKeys = true;
