-- Contracts from the command and the lens, then the other subcommands.

local function completes(line)
  return table.concat(vim.fn.getcompletion(line, "cmdline"), " ")
end
assert(completes("Refute c") == "cancel check claims contracts")
assert(completes("Refute contracts ") == "file workspace")
vim.cmd("Refute contrats")
user.sees(user.notices, "takes one of: .*contracts")

vim.cmd.edit("paging.py")
user.sees(user.lenses, "Run 2 examples, Run 1 example")
user.goes_to("first_item(2")
vim.cmd("Refute contracts")
user.sees(user.lenses, "Run 2 examples, 1 held")

user.goes_to("def pages_needed")
vim.lsp.codelens.run()
user.sees(user.lenses, "1 of 2 did not hold, 1 held")
user.sees(user.squiggles("paging.py"), "^6:CONTRACT:")

vim.cmd("Refute contracts file")
user.sees(user.notices, "1 of 3 did not hold[^\n]*paging%.py")
vim.cmd("Refute contracts workspace")
user.sees(user.notices, "1 of 3 did not hold[^\n]*workspace")

user.goes_to("def mean")
vim.cmd("Refute probe")
user.sees(user.squiggles("paging.py"), "22:CRASH:")
vim.cmd("Refute score")
user.sees(user.notices, "vacuous")
vim.cmd("Refute check")
user.sees(user.notices, "in %d+ files")

user.writes("slow.py", '"""\n>>> import time; time.sleep(60)\n"""')
vim.cmd.edit("slow.py")
vim.cmd("Refute contracts file")
user.sees(vim.lsp.status, "running examples")
vim.cmd("Refute cancel")
user.sees(function()
  return vim.inspect(vim.lsp.get_clients()[1].requests)
end, "^{}$")
assert(not user.notices():find("slow%.py"), "the cancelled run went on to its end")
