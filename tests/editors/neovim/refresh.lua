-- Neovim watches no files, yet the squiggles follow the disk, installs and other buffers.

user.runs(vim.env.PYTHON, "-m", "venv", "--without-pip", ".venv")
user.writes("requirements.txt", "attrs")
user.writes("main.py", "import attr\nimport paging\nattr.nothing\npaging.last_item")
vim.cmd.edit("main.py")
user.sees(user.squiggles("main.py"), "^4:ATTR:last_item$")

user.runs("uv", "pip", "install", "--quiet", "--python", ".venv", "attrs==19.3.0")
user.sees(user.squiggles("main.py"), "^3:ATTR:nothing 4:ATTR:last_item$")

vim.cmd.split("paging.py")
vim.fn.append("$", "last_item = 0")
user.sees(user.squiggles("main.py"), "^3:ATTR:nothing$")

user.writes("later.py", "import os\nos.getpwd()")
user.sees(user.squiggles("later.py"), "^2:ATTR:getpwd$")
user.writes("refute.toml", 'ignore = ["ATTR"]')
user.sees(user.squiggles("main.py"), "^$")
