-- Names in a README's code and in pyproject.toml, but no other TOML file.

user.writes("pyproject.toml", '[project]\nname = "shop"\n[project.scripts]\nshop = "paging:mian"')
user.writes("README.md", "```python\nimport shutil\nshutil.copy_tree('a', 'b')\n```")
vim.cmd.edit("README.md")
vim.fn.setline(3, "shutil.copy_trees('a', 'b')")
user.sees(user.squiggles("README.md"), "^3:ATTR:copy_trees$")

vim.cmd.split("pyproject.toml")
vim.fn.setline(4, 'shop = "paging:maen"')
user.sees(user.squiggles("pyproject.toml"), "^4:%u+:maen$")

user.writes("Cargo.toml", "")
vim.cmd.split("Cargo.toml")
vim.wait(0)
assert(#vim.lsp.get_clients({ name = "refute", bufnr = 0 }) == 0)
