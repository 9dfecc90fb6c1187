-- Drives `lootc lsp` from Neovim's own client. `.ci/checks/editors` runs it after `loot.lua`.

local ITEMS = 'item ruby "💎 Rubí"; item poção'
local MOBS = { 'table wolf "🐺" { 25%: poçao }', "table bat {", "  pick { 3: ruby; 1: nothing }", "}" }

---@param what string
---@param condition fun(): boolean
local function await(what, condition)
  assert(vim.wait(30000, condition, 10), "timed out waiting for " .. what)
  print("ok: " .. what)
end

---@param buffer integer
---@return string
local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

---@param word string
local function go_to(word)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(word, "c") > 0, "no " .. word)
end

local folder = vim.fn.tempname() .. " de jogo"
vim.fn.mkdir(folder)
vim.fn.writefile({}, folder .. "/loot.toml")
vim.fn.writefile({ ITEMS }, folder .. "/items.loot")
vim.fn.writefile(MOBS, folder .. "/mobs.loot")
vim.cmd.edit(vim.fn.fnameescape(folder .. "/mobs.loot"))
local mobs = vim.api.nvim_get_current_buf()

await("a diagnostic under the misspelt name", function()
  local found = vim.diagnostic.get(mobs)[1]
  return found ~= nil and MOBS[1]:sub(found.col + 1, found.end_col) == "poçao"
end)

go_to("poçao")
vim.lsp.buf.code_action({ apply = true })
await("its quick fix", function()
  return text(mobs):find("25%: poção }", 1, true) ~= nil and #vim.diagnostic.get(mobs) == 0
end)

await("the shares as inlay hints", function()
  local hints = vim.lsp.inlay_hint.get({ bufnr = mobs })
  return #hints == 2 and hints[1].inlay_hint.label == "75%" and hints[2].inlay_hint.label == "25%"
end)

go_to("wolf")
vim.lsp.buf.hover()
await("a hover with the table's odds", function()
  local window = vim.b[mobs].lsp_floating_preview
  return window ~= nil and text(vim.api.nvim_win_get_buf(window)):find("poção +25%% +1 in 4") ~= nil
end)

go_to("by;")
local at = vim.lsp.util.make_position_params(0, "utf-16")
local _, answer = next(vim.lsp.buf_request_sync(mobs, "textDocument/completion", at, 30000))
assert(answer.result.items[1].label == "ruby", vim.inspect(answer))
print("ok: a completion")

go_to("poção")
vim.lsp.buf.rename("elixir")
await("a rename in both files", function()
  local items = vim.fn.bufnr(folder .. "/items.loot")
  local is_declared = items ~= -1 and text(items) == ITEMS:gsub("poção", "elixir")
  return is_declared and text(mobs):find("25%: elixir }", 1, true) ~= nil
end)
