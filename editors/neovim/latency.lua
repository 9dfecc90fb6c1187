-- Times `lootc lsp` from an edit to its diagnostics, and to a completion:
--     nvim --headless -u editors/neovim/loot.lua -l editors/neovim/latency.lua FILE.loot

local EDITS = 20
local CHANCES = { "100%", "101%" }

---@param what string
---@param work fun(turn: integer)
local function measure(what, work)
  local times = {}
  for turn = 1, EDITS do
    vim.wait(200)
    local start = vim.uv.hrtime()
    work(turn)
    times[turn] = (vim.uv.hrtime() - start) / 1e6
  end
  table.sort(times)
  print(("%s: median %.0f ms, slowest %.0f ms\n"):format(what, times[EDITS / 2], times[EDITS]))
end

--- Rewrites the first line. At 101% it has an error that only the proofs find.
---@param turn integer
local function edit(turn)
  vim.api.nvim_buf_set_lines(0, 0, 1, true, { ("table timed { %s: nothing }"):format(CHANCES[turn % 2 + 1]) })
end

vim.lsp.inlay_hint.enable(false)
vim.lsp.config("lootc", { flags = { debounce_text_changes = 0 } })
vim.cmd.edit(vim.fn.fnameescape(arg[1]))
vim.api.nvim_buf_set_lines(0, 0, 0, true, { "" })
assert(vim.wait(30000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end), "lootc did not start")

measure("edit to diagnostics", function(turn)
  edit(turn)
  assert(vim.wait(30000, function() return #vim.diagnostic.get(0, { lnum = 0 }) == turn % 2 end, 1))
end)
measure("edit to completion", function(turn)
  edit(turn)
  assert(vim.lsp.buf_request_sync(0, "textDocument/completion", vim.lsp.util.make_position_params(0, "utf-16"), 30000))
end)
