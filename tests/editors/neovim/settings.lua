-- The settings line of docs/editors.md reaches the server.

user.runs(vim.env.PYTHON, "-m", "venv", "--without-pip", "envs/dev")
vim.lsp.config("refute", { settings = { refute = { python = "envs/dev", runOnSave = true } } })

vim.cmd.edit("paging.py")
user.sees(function()
  return vim.inspect(vim.b.refute_status)
end, "envs/dev/bin/python")
vim.cmd.write()
user.sees(user.squiggles("paging.py"), "^6:CONTRACT:")
