-- Each kind of made-up name, in unsaved text, underlined exactly.

vim.cmd.edit("new.py")
vim.api.nvim_buf_set_lines(0, 0, -1, true, {
  "import json, math, re",
  "from rich.console import Console",
  'note = "😀é"; json.serialise(1)',
  "math.sqrt(2, 3)",
  're.sub("a", "b", "c", greedy=True)',
  "from json.fast import load",
  "Console().table()",
})
user.sees(
  user.squiggles("new.py"),
  "^3:ATTR:serialise 4:ARITY:%S+ 5:KWARG:greedy 6:MODPATH:%S*fast 7:ATTR:table$"
)

-- A look into a library starts no second server, which would check the whole installation.
vim.cmd.split(user.runs(vim.env.PYTHON, "-c", "import ast; print(ast.__file__)"))
vim.cmd.split("closed.py")
user.sees(function()
  return vim.inspect(vim.b.refute_status)
end, '"checked"')
assert(#vim.lsp.get_clients({ name = "refute", _uninitialized = true }) == 1)
