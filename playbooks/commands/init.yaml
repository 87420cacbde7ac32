name: init
description: Write AGENTS.md, the instructions that every agent here starts with
states:
  vacant:
    playbook: commands/parts/vacant
    with: {path: AGENTS.md}
  project: {tool: project_info}
  layout:
    tool: folder_map
    with: {depth: 2}
  readme:
    tool: file_read
    with: {path: README.md}
    on_error: continue
  _describe:
    llm: |
      <folder>
      ${{ states.layout.text[:3000] }}
      </folder>
      <readme>
      ${{ (states.readme?.text ?? "")[:4000] }}
      </readme>

      In at most 10 lines, tell a new colleague what this project is and where its main parts are. State only what is shown above. Use no heading.
    with: {temperature: 0}
  # The commands are facts, so no model words them.
  write:
    tool: file_write
    with:
      path: AGENTS.md
      content: |
        # This project

        ${{ states._describe.text }}
        ${{ len(states.project.projects) > 0 ? "\n## Commands\n\n```\n" + trim(states.project.text) + "\n```" : "" }}
outputs:
  text: ${{ states._describe.text }}
  files: [AGENTS.md]
