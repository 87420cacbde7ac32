-- Opens the buffer with ax lsp, types a fault into it without saving, and prints what Neovim makes of the answers.
local config = { name = "ax", cmd = { os.getenv("AX"), "lsp" }, root_dir = vim.fn.getcwd() }
if vim.lsp.start then
  vim.lsp.start(config)
else
  vim.lsp.buf_attach_client(0, vim.lsp.start_client(config))
end

local function say(...) io.stdout:write(table.concat({ ... }, " "), "\n") end

local line = "    run: echo 안녕하세요 😀 ${{ inputs.mnth }} 끝"
vim.api.nvim_buf_set_lines(0, -1, -1, true, { "  인사:", line })
vim.wait(30000, function() return #vim.diagnostic.get(0) > 0 end)
for _, found in ipairs(vim.diagnostic.get(0)) do
  say("line", found.lnum + 1, "marks [" .. line:sub(found.col + 1, found.end_col) .. "]", found.message)
end

local function ask(method, row, column)
  vim.api.nvim_win_set_cursor(0, { row, column })
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  return select(2, next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 30000))).result
end

local last = vim.api.nvim_buf_line_count(0)
local item = ask("completion", last, line:find("th }}") + 1)[1]
vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
say("completed", vim.api.nvim_get_current_line())
say("hover", ask("hover", last, line:find("mnth")).contents.value)
say("clean", tostring(vim.wait(30000, function() return #vim.diagnostic.get(0) == 0 end)))
