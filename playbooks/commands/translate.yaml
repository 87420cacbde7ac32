name: translate
description: Translate a file, some text or the last answer; between Korean and English unless a language is named
inputs:
  language: {enum: [Korean, English, Japanese, Chinese, Vietnamese, German, French, Spanish, 한국어, 영어, 일본어, 중국어, 베트남어], optional: true}
  source: {type: string, optional: true}
  to: {type: string, optional: true, description: Any other language}
  chat_reply: {type: string, default: ""}
states:
  material:
    playbook: commands/parts/material
    with:
      source: ${{ inputs.source }}
      otherwise: ${{ inputs.chat_reply }}
  translate:
    llm: |
      <text>
      ${{ states.material.text }}
      </text>

      Translate the text into ${{ inputs.to ?? inputs.language ?? (states.material.text matches `[가-힣]{2}` ? "English" : "Korean") }}.
      Keep its layout, names and figures. Give only the translation.
    with: {temperature: 0}
outputs:
  text: ${{ states.translate.text }}
