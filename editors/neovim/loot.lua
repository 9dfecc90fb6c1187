vim.filetype.add({ extension = { loot = "loot" } })
vim.lsp.config("lootc", { cmd = { "lootc", "lsp" }, filetypes = { "loot" }, root_markers = { "loot.toml", ".git" } })
vim.lsp.enable("lootc")
vim.lsp.inlay_hint.enable()
