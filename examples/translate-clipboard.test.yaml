# Written by hand: the model's answer is made up.
steps:
  copied:
    result: {text: 회의는 3시입니다.}
  translation:
    result: {text: The meeting is at 3.}
  put_back:
    tool: clipboard
    with: {text: The meeting is at 3.}
    result: {}
outputs: The meeting is at 3.
