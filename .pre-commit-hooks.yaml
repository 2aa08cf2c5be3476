# Deleting or resizing an atlas breaks maps that a commit does not touch, so the hook lints them all.
- id: tmrender-lint
  name: tmrender lint
  description: Finds broken Tiled maps. It needs tmrender on the PATH.
  language: system
  entry: tmrender lint
  args: ["."]
  always_run: true
  pass_filenames: false
