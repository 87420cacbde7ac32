name: unzip
description: Unpack a zip or tar.gz, with Korean names intact
inputs:
  archive: {type: path}
  to: {type: path, optional: true, description: A folder; else one named after the archive}
states:
  unpack:
    tool: archive_extract
    with:
      path: ${{ inputs.archive }}
      to: ${{ inputs.to }}
outputs:
  unpacked: ${{ states.unpack.files }}
  skipped: ${{ states.unpack?.skipped }}
  files: ["${{ states.unpack.path }}"]
