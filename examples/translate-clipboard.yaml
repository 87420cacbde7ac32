name: translate-clipboard
description: Translate what is on the clipboard between Korean and English, and put the result back
triggers:
  - hotkey: ctrl+alt+e
states:
  copied:
    tool: clipboard
  translation:
    llm: |
      Translate this into ${{ states.copied.text matches "[가-힣]" ? "English" : "Korean" }}. Give only the translation.

      ${{ states.copied.text }}
    verify:
      - (result.text matches "[가-힣]") != (states.copied.text matches "[가-힣]")
  put_back:
    tool: clipboard
    with:
      text: ${{ states.translation.text }}
outputs: ${{ states.translation.text }}
