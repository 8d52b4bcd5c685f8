-- Squiggles, hover, a fix of each remedy and a closed file, in an environment with an old attrs.

user.runs(vim.env.PYTHON, "-m", "venv", "--without-pip", ".venv")
user.runs("uv", "pip", "install", "--quiet", "--python", ".venv", "attrs==19.3.0")

vim.cmd.edit("export.py")
user.sees(user.squiggles("export.py"), "^11:KWARG:per_pages 9:ATTR:copy_tree$")
user.sees(user.squiggles("export.py", "INFO"), "^4:NOT_CHECKED:humanize$")
user.sees(user.squiggles("closed.py"), "^3:ATTR:average$")
user.sees(user.squiggles("models.py"), "^5:ATTR:define$")
user.sees(user.squiggles("models.py", "INFO"), "^2:NOT_CHECKED:pygls$")

vim.cmd("Refute status")
user.sees(user.notices, "asked Python 3[^\n]*%.venv.*not checked: humanize")

user.goes_to("copy_tree")
vim.lsp.buf.hover()
user.sees(user.hover, "copy_tree.*copytree.*Asked Python 3")

user.applies("Copy the finding")
user.sees(function()
  return vim.fn.getreg('"')
end, "export%.py:9.*ATTR.*copytree")

user.applies("Rewrite: `copy_tree` to `copytree`")
user.sees(user.line, '^    shutil%.copytree%("templates", folder%)$')
user.sees(user.squiggles("export.py"), "^11:KWARG:per_pages$")

user.goes_to("per_pages")
user.applies("Fix the call: rename")
user.sees(user.line, "per_page=20")
user.sees(user.squiggles("export.py"), "^$")
