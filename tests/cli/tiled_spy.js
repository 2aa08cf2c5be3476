// A second extension, which Tiled loads before ours. It writes a line to the file $SPY_LOG for each dialog and
// issue, and then lets Tiled show it. F12 evaluates the file $SPY_SCRIPT.

(function () {
  const real = tiled;
  const environment = new Process();
  let count = 0;

  // Returns the line's number, which goes into a dialog's title so that the test finds that very window.
  function record(text) {
    const log = new TextFile(environment.getEnv("SPY_LOG"), TextFile.Append);
    log.writeLine(text.replace(/\n+/g, " | "));
    log.close();
    return ++count;
  }

  const thenRecord = (callback, text) => () => {
    try {
      callback();
      record(text);
    } catch (error) {
      record(`threw: ${error}`);
    }
  };

  const issue = kind => (text, activated) => {
    record(`${kind}: ${text}`);
    real[kind](text, thenRecord(activated, "activated"));
  };

  const replaced = {
    alert: (text, title) => real.alert(text, `${title} ${record(`alert: ${text}`)}`),
    confirm: (text, title) => real.confirm(text, `${title} ${record(`confirm: ${text}`)}`),
    prompt: (label, text, title) => real.prompt(label, text, `${title} ${record(`prompt: ${label} (${text})`)}`),
    error: issue("error"),
    warn: issue("warn"),
    registerAction: (id, callback) => real.registerAction(id, thenRecord(callback, "done")),
  };
  // A script may add to `replaced`, to play a later version of Tiled.
  tiled = new Proxy({}, { get: (unused, name) => name in replaced ? replaced[name] : real[name] });

  const evaluate = real.registerAction("SpyEvaluate", () => {
    const script = new TextFile(environment.getEnv("SPY_SCRIPT"), TextFile.ReadOnly);
    record(`value: ${eval(script.readAll())}`);
    script.close();
  });
  evaluate.text = "Evaluate";
  evaluate.shortcut = "F12";
  real.extendMenu("Help", [{ action: "SpyEvaluate" }]);
  real.activeAssetChanged.connect(asset => count === 0 && asset && record("ready"));
})();
