"""From study files and weapon sheets to cells that are ready to simulate."""
