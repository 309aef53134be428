// Runs in each tab before the page does, and gives it `untilQuiet`: a promise that the app has no work under way.
(() => {
  // From Streamlit's BackMsg.proto and ForwardMsg.proto.
  const RERUN_SCRIPT = 11;
  const SCRIPT_FINISHED = 6;
  const FINISHED_EARLY_FOR_RERUN = 2;
  // Milliseconds. Widgets put off their work by less; a longer timer is a toast's or a spinner's.
  const LONGEST_DEBOUNCE = 350;
  const BETWEEN_LOOKS = 25;
  const PATIENCE = 600_000;
  const STILL_FRAMES = 4;

  const { setTimeout: later, clearTimeout: cancel } = window;
  const underWay = new Set();

  // A protobuf message's own fields by number: a number's value, or the length of anything else.
  function fieldsOf(message) {
    const bytes = new Uint8Array(message);
    let at = 0;
    const varint = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * varint());
    const fields = new Map();
    while (at < bytes.length) {
      const tag = varint();
      const value = varint();
      fields.set(tag >> 3, value);
      if ((tag & 7) === 2) at += value;
    }
    return fields;
  }

  // The page shows no sign of a run between asking for it and hearing from the server.
  function hear({ data }) {
    const status = fieldsOf(data).get(SCRIPT_FINISHED);
    if (status === FINISHED_EARLY_FOR_RERUN) underWay.add("run");
    else if (status !== undefined) underWay.delete("run");
  }
  const sendMessage = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    if (fieldsOf(message).has(RERUN_SCRIPT)) underWay.add("run");
    this.addEventListener("message", hear);
    sendMessage.call(this, message);
  };

  const sendRequest = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (body) {
    underWay.add(this);
    this.addEventListener("loadend", () => underWay.delete(this));
    sendRequest.call(this, body);
  };

  window.setTimeout = (action, delay = 0, ...given) => {
    const timer = later(() => {
      underWay.delete(timer);
      action(...given);
    }, delay);
    if (delay <= LONGEST_DEBOUNCE) underWay.add(timer);
    return timer;
  };
  window.clearTimeout = window.clearInterval = timer => {
    underWay.delete(timer);
    cancel(timer);
  };

  const isBusy = () =>
    underWay.size > 0 ||
    document.querySelector('[data-testid="stApp"]').dataset.testScriptState !== "notRunning" ||
    document.querySelector('[data-testid="stSkeleton"]');

  // Stillness is counted in frames, because a tab that is short of processor time can be busy and change nothing.
  window.untilQuiet = async () => {
    const deadline = performance.now() + PATIENCE;
    let stillFrames = 0;
    const changes = new MutationObserver(() => (stillFrames = 0));
    changes.observe(document.body, { subtree: true, childList: true, characterData: true });
    while (stillFrames < STILL_FRAMES) {
      if (performance.now() > deadline) throw new Error(`The app never fell quiet. Under way: ${[...underWay]}`);
      if (isBusy()) {
        stillFrames = 0;
        await new Promise(resolve => later(resolve, BETWEEN_LOOKS));
      } else {
        stillFrames += 1;
        await new Promise(requestAnimationFrame);
      }
    }
    changes.disconnect();
  };
})();
