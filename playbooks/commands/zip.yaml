name: zip
description: Pack files and folders into a zip or tar.gz
inputs:
  archive: {type: path, description: The file to write}
  files: {type: list}
states:
  pack:
    tool: archive_create
    with:
      output: ${{ inputs.archive }}
      paths: ${{ inputs.files }}
outputs:
  packed: ${{ states.pack.files }}
  skipped: ${{ states.pack?.skipped }}
  files: ["${{ states.pack.path }}"]
