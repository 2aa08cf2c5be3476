// An extension for Tiled 1.8 or later, which adds tmrender's commands to the File menu. Put it in Tiled's
// extensions folder, with the program beside it or on the PATH. docs/tiled.md describes it.

// Tiled gives all extensions one global scope.
(function () {
  "use strict";

  const TITLE = "tmrender";
  const ARGUMENTS_FILE = "tmrender.args";
  const MESSAGE_LINES = 10;
  const BUNDLED_PROGRAM = FileInfo.joinPaths(FileInfo.path(__filename), tiled.platform === "windows" ? "tmrender.exe" : "tmrender");
  // Not inside the extensions folder, where every change makes Tiled reload its scripts.
  const ANSWERS_FILE = FileInfo.joinPaths(FileInfo.path(tiled.extensionsPath), "tmrender-answers.json");

  // Thrown to end a menu item, with or without something to tell the user. Qt may read a message's first line
  // as HTML, so names from maps and files belong in `details`.
  function Stop(headline, details) {
    this.headline = headline;
    this.details = details;
  }

  function tell(headline, details) {
    tiled.alert(details ? `${headline}\n\n${details}` : headline, TITLE);
  }

  function counted(count, noun) {
    return `${count} ${noun}${count === 1 ? "" : "s"}`;
  }

  // The project

  function resolve(folder, path) {
    return FileInfo.cleanPath(FileInfo.isAbsolutePath(path) ? path : FileInfo.joinPaths(folder, path));
  }

  function filesIn(folder, ending) {
    return File.directoryEntries(folder, File.Files).filter(name => name.endsWith(ending)).map(name => FileInfo.joinPaths(folder, name));
  }

  function filesBelow(folder, ending) {
    const subfolders = File.directoryEntries(folder, File.Dirs | File.NoDotAndDotDot | File.NoSymLinks);
    return filesIn(folder, ending).concat(...subfolders.map(name => filesBelow(FileInfo.joinPaths(folder, name), ending)));
  }

  // tmrender runs in `folder`, where `input` names the project's maps.
  function projectOf(file) {
    return { folder: FileInfo.path(file), input: `./${FileInfo.fileName(file)}` };
  }

  function findProject() {
    // Tiled tells which project is open only since 1.10.
    if (tiled.projectFilePath) {
      return projectOf(tiled.projectFilePath);
    }
    if (!tiled.activeAsset || !tiled.activeAsset.fileName) {
      throw new Stop("Open one of the project's maps first, or save the new one.");
    }
    const start = FileInfo.path(tiled.activeAsset.fileName);
    for (let folder = start, below = null; folder !== below; below = folder, folder = FileInfo.path(folder)) {
      const projects = filesIn(folder, ".tiled-project");
      if (projects.length > 0) {
        return projectOf(projects.length === 1 ? projects[0] : askForFile(folder, folder, "Which project file?", projects[0]));
      }
      if (File.exists(FileInfo.joinPaths(folder, ARGUMENTS_FILE))) {
        return { folder, input: "." };
      }
    }
    return { folder: start, input: "." };
  }

  function activeMapFile() {
    const map = tiled.activeAsset;
    if (!map || !map.isTileMap || !map.fileName) {
      throw new Stop("Open a map first, or save the new one.");
    }
    return map.fileName;
  }

  function findWorld(project, map) {
    const holdsMap = world => {
      const result = run(project, "info", ["--json", "--quiet", world]);
      return result.ok && JSON.parse(result.output).files.some(file => FileInfo.canonicalPath(file) === FileInfo.canonicalPath(map));
    };
    // Tiled tells which worlds are loaded only since 1.11.
    const loaded = Array.from(tiled.worlds || []).filter(world => world.containsMap(map)).map(world => world.fileName);
    const worlds = loaded.length > 0 ? loaded : filesBelow(project.folder, ".world").filter(holdsMap);
    if (worlds.length === 1) {
      return worlds[0];
    }
    const problem = worlds.length === 0 ? "No world of the project holds this map." : "Several worlds hold this map.";
    return askForFile(project.folder, map, `${problem} Which world file?`, worlds[0] || "");
  }

  // Unsaved changes

  function unsavedFiles() {
    // An embedded tileset has no file, and its changes do not mark its map as modified.
    const isUnsaved = asset => asset.modified || (asset.isTileMap && asset.tilesets.some(tileset => tileset.modified));
    const assets = Array.from(tiled.openAssets).concat(Array.from(tiled.worlds || []));
    return assets.filter(asset => asset.fileName && isUnsaved(asset)).map(asset => FileInfo.fileName(asset.fileName)).join("\n");
  }

  // Returns only if the files on disk are what the editor shows.
  function saveChanges(needsWorld) {
    const unsaved = unsavedFiles();
    const mayHaveUnsavedWorld = needsWorld && !tiled.worlds;
    if (!unsaved && !mayHaveUnsavedWorld) {
      return;
    }
    const reason = unsaved || "This version of Tiled does not tell whether the world has unsaved changes.";
    if (!tiled.confirm(`tmrender reads the saved files. Save all changes now?\n\n${reason}`, TITLE)) {
      throw new Stop();
    }
    tiled.trigger("SaveAll");
    if (unsavedFiles()) {
      throw new Stop("Nothing was done, because these files are still not saved.", unsavedFiles());
    }
  }

  // Questions

  function readAnswers() {
    try {
      const file = new TextFile(ANSWERS_FILE, TextFile.ReadOnly);
      const text = file.readAll();
      file.close();
      return JSON.parse(text);
    } catch (error) {
      return {};
    }
  }

  // Calls `getAnswer` with the last answer to this question about the path `subject`, or else with `suggestion`.
  // An empty answer means that the user cancelled.
  function remembering(subject, question, suggestion, getAnswer) {
    const answers = readAnswers();
    const key = `${subject}: ${question}`;
    answers[key] = getAnswer(answers[key] || suggestion, answers[key]);
    if (!answers[key]) {
      throw new Stop();
    }
    const file = new TextFile(ANSWERS_FILE, TextFile.WriteOnly);
    file.write(JSON.stringify(answers, null, 2));
    file.commit();
    return answers[key];
  }

  function askForWord(subject, question, suggestion, pattern) {
    return remembering(subject, question, suggestion, last => {
      let answer = last;
      do {
        answer = tiled.prompt(question, answer, TITLE).trim().toLowerCase();
      } while (answer && !pattern.test(answer));
      return answer;
    });
  }

  // Stands in for the file dialogs, which scripts have only since Tiled 1.10.2. Paths start from `folder`.
  function typePath(folder, question, suggestion) {
    const shown = suggestion && FileInfo.relativePath(folder, suggestion);
    const typed = FileInfo.fromNativeSeparators(tiled.prompt(`${question}\nA path starts from the project's folder.`, shown, TITLE));
    return typed && resolve(folder, typed);
  }

  function askForFile(folder, subject, question, suggestion) {
    return remembering(subject, question, suggestion, last =>
      tiled.promptOpenFile ? tiled.promptOpenFile(last || folder, "", question) : typePath(folder, question, last));
  }

  function askForFolder(project, question, name) {
    return remembering(project.folder, question, FileInfo.joinPaths(project.folder, name), last => {
      if (!tiled.promptDirectory) {
        return typePath(project.folder, question, last);
      }
      // The dialog offers only folders that exist.
      const isNew = !File.exists(last) && File.makePath(last);
      const chosen = tiled.promptDirectory(last, question);
      if (isNew && File.directoryEntries(last, File.AllEntries | File.Hidden | File.NoDotAndDotDot).length === 0) {
        File.remove(last);
      }
      return chosen;
    });
  }

  function askForImage(project, input) {
    const question = "Export to which image?";
    const suggestion = FileInfo.joinPaths(FileInfo.path(input), `${FileInfo.completeBaseName(input)}.png`);
    return remembering(input, question, suggestion, (last, earlierExport) => {
      if (tiled.promptSaveFile) {
        return tiled.promptSaveFile(last, "Images (*.png *.gif *.jpg *.webp *.bmp *.tga)", question);
      }
      const image = typePath(project.folder, question, last);
      const mayWrite = image === earlierExport || !File.exists(image) || tiled.confirm(`Replace this file?\n\n${image}`, TITLE);
      return mayWrite ? image : "";
    });
  }

  // Running programs

  // Waits for tmrender to end. Status 1 is `ok`, since it only says that faults or changes were found.
  function run(project, command, words) {
    const options = File.exists(FileInfo.joinPaths(project.folder, ARGUMENTS_FILE)) ? [`@${ARGUMENTS_FILE}`] : [];
    const process = new Process();
    process.workingDirectory = project.folder;
    process.codec = "UTF-8";
    if (!process.start(File.exists(BUNDLED_PROGRAM) ? BUNDLED_PROGRAM : "tmrender", [command, ...options, ...words])) {
      throw new Stop("The program tmrender could not be started.", `Put it on the PATH, or at ${BUNDLED_PROGRAM}`);
    }
    process.closeWriteChannel();
    process.waitForFinished(-1);
    const status = process.exitCode;
    const output = process.readStdOut();
    const lines = process.readStdErr().split(/\r?\n/).filter(line => line);
    // There is no close(), since Tiled 1.8 then throws an error in whatever code is running when it frees the object.
    lines.forEach(line => tiled.log(line));
    const messages = lines.map(line => line.replace(/^tmrender: /, ""));
    return { ok: status === 0 || status === 1, status, output, messages };
  }

  // What tmrender printed, with errors before warnings, cut to fit a dialog.
  function messagesOf(result) {
    const isWarning = line => line.startsWith("warning: ");
    const lines = result.messages.filter(line => !isWarning(line)).concat(result.messages.filter(isWarning));
    if (lines.length > MESSAGE_LINES) {
      lines.splice(MESSAGE_LINES, lines.length, `The Console view has all ${lines.length} lines.`);
    }
    return lines.join("\n") || (result.ok ? "" : `tmrender ended with status ${result.status}.`);
  }

  function runOrStop(project, command, words, headline) {
    const result = run(project, command, words);
    if (!result.ok) {
      throw new Stop(headline, messagesOf(result));
    }
    return result;
  }

  // Tiled kills a process once no script refers to it, and xdg-open may last as long as the browser.
  const openers = [];

  function openPage(folder) {
    const page = FileInfo.toNativeSeparators(FileInfo.joinPaths(folder, "index.html"));
    const command = { windows: ["rundll32", "url.dll,FileProtocolHandler"], macos: ["open"] }[tiled.platform] || ["xdg-open"];
    const process = new Process();
    openers.push(process);
    if (!process.start(command[0], [...command.slice(1), page]) || (process.waitForFinished(1000) && process.exitCode !== 0)) {
      throw new Stop("No browser could be started. Open this page yourself.", page);
    }
  }

  // In the output of render, a brace starts a word of a template.
  function literal(path) {
    return path.replace(/{/g, "{{");
  }

  // Findings

  function layersIn(parent) {
    const layers = Array.from({ length: parent.layerCount }, (unused, index) => parent.layerAt(index));
    return layers.concat(...layers.filter(layer => layer.isGroupLayer).map(layersIn));
  }

  function goTo(file, problem) {
    const asset = tiled.open(file);
    if (asset && asset.isTileset) {
      asset.selectedTiles = Array.from(asset.tiles).filter(tile => tile.id === problem.tile);
    } else if (asset && asset.isTileMap) {
      showInMap(asset, problem);
    }
  }

  function showInMap(map, problem) {
    const layers = layersIn(map);
    const named = layers.find(layer => layer.id === problem.layer);
    const objects = [].concat(...(named ? [named] : layers).map(layer => Array.from(layer.objects || [])));
    const object = objects.find(candidate => candidate.id === problem.object);
    if (named) {
      map.currentLayer = named;
    }
    if (object) {
      map.selectedObjects = [object];
      tiled.mapEditor.currentMapView.center = map.pixelToScreen(object.x, object.y);
    } else if (problem.x !== undefined) {
      map.selectedArea.set(Qt.rect(problem.x, problem.y, 1, 1));
      tiled.mapEditor.currentMapView.center = map.tileToScreen(problem.x, problem.y);
    }
  }

  // The menu items

  function exportImage(project, input) {
    const image = askForImage(project, input);
    const size = askForWord(project.folder, "What size? Give a scale such as 0.5, or a box such as 800x600.", "1", /^(\d+x|\d*\.)?\d+$/);
    const animate = askForWord(project.folder, "Animate the tiles? Answer yes or no.", "no", /^(yes|no)$/);
    const words = ["--json", input, "-o", literal(image), size.includes("x") ? "--fit" : "--scale", size];
    if (animate === "yes") {
      words.push("--animate");
    }
    if (project.input !== ".") {
      words.push("--project", project.input);
    }
    const result = runOrStop(project, "render", words, "The image was not exported.");
    const made = JSON.parse(result.output).outputs.map(output => `${output.output}: ${output.width} x ${output.height} pixels`);
    tell("The image was exported.", [...made, messagesOf(result)].join("\n").trim());
  }

  function exportMap() {
    const map = activeMapFile();
    saveChanges(false);
    exportImage(findProject(), map);
  }

  function exportWorld() {
    const map = activeMapFile();
    saveChanges(true);
    const project = findProject();
    exportImage(project, findWorld(project, map));
  }

  function exportAllMaps() {
    const project = findProject();
    saveChanges(false);
    const folder = askForFolder(project, "Export all maps to which folder?", "previews");
    const result = run(project, "render", ["--json", "--incremental", project.input, "-o", `${literal(folder)}/{path}.png`]);
    const report = JSON.parse(result.output || "{}");
    if (!report.outputs || (!result.ok && report.outputs.length === 0)) {
      throw new Stop("The maps were not exported.", messagesOf(result));
    }
    const drawn = report.outputs.filter(output => output.written).length;
    const failures = result.ok ? "" : `, ${report.errors.length} failed`;
    const headline = `${counted(drawn, "image")} drawn, ${report.outputs.length - drawn} up to date${failures}.`;
    tell(headline, `${folder}\n${messagesOf(result)}`.trim());
  }

  function checkProject() {
    const project = findProject();
    saveChanges(false);
    const result = runOrStop(project, "lint", ["--json", project.input], "The project could not be checked.");
    const problems = JSON.parse(result.output).problems;
    for (const problem of problems) {
      const file = resolve(project.folder, problem.file);
      const place = FileInfo.relativePath(project.folder, file) + (problem.line ? `:${problem.line}` : "");
      tiled[problem.severity === "error" ? "error" : "warn"](`${place}: ${problem.message} [${problem.rule}]`, () => goTo(file, problem));
    }
    const errors = problems.filter(problem => problem.severity === "error").length;
    const advice = "Double-click one in View > Views and Toolbars > Issues to go there.\n";
    tell(`The check found ${counted(errors, "error")} and ${counted(problems.length - errors, "warning")}.`,
      `${problems.length > 0 ? advice : ""}The Issues view keeps what earlier checks found until you press its Clear button.`);
  }

  function compareWithLastCommit() {
    const project = findProject();
    saveChanges(false);
    const folder = askForFolder(project, "Write the report to which folder?", "map-changes");
    const result = run(project, "diff", ["--git", "HEAD", "--report", folder]);
    // A broken map is an error too, but the changes are then still listed, and the report shows it.
    if (!result.ok && !result.output) {
      throw new Stop("The maps could not be compared.", messagesOf(result));
    }
    openPage(folder);
  }

  function makeWebMap() {
    const project = findProject();
    saveChanges(false);
    const folder = askForFolder(project, "Write the web map to which folder?", "web-map");
    const result = run(project, "pyramid", ["--incremental", project.input, "-o", folder]);
    if (!result.ok && !File.exists(FileInfo.joinPaths(folder, "index.html"))) {
      throw new Stop("The web map was not made.", messagesOf(result));
    }
    if (result.ok || tiled.confirm(`Some pages are missing or out of date. Open the web map anyway?\n\n${messagesOf(result)}`, TITLE)) {
      openPage(folder);
    }
  }

  function menuItem(id, text, perform) {
    const action = tiled.registerAction(id, () => {
      try {
        perform();
      } catch (error) {
        if (!(error instanceof Stop)) {
          tell("The tmrender extension failed.", String(error));
        } else if (error.headline) {
          tell(error.headline, error.details);
        }
      }
    });
    action.text = `tmrender: ${text}`;
    return { action: id };
  }

  tiled.extendMenu("File", [
    { separator: true, before: "Reload" },
    menuItem("TmrenderExportMap", "Export This &Map...", exportMap),
    menuItem("TmrenderExportWorld", "Export This Map's &World...", exportWorld),
    menuItem("TmrenderExportAllMaps", "Export E&very Map...", exportAllMaps),
    menuItem("TmrenderCheckProject", "Chec&k the Project", checkProject),
    menuItem("TmrenderCompare", "Compare with the Last Commi&t...", compareWithLastCommit),
    menuItem("TmrenderWebMap", "Make a We&b Map...", makeWebMap),
    { separator: true },
  ]);
})();
