"""The sample maps and their pixel art."""
