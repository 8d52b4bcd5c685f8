-- A commit message is checked by itself, and a Markdown buffer on request.

local function git(...)
  user.runs("git", ...)
end
local claim = "Renamed `first_item` to `page_start` everywhere."

git("init", "--quiet")
git("add", ".")
git("commit", "--quiet", "--message=Start")
user.writes("notes.txt", "Nothing else changed.")
git("add", ".")

user.writes(".git/COMMIT_EDITMSG", claim)
vim.cmd.edit(".git/COMMIT_EDITMSG")
user.sees(user.squiggles(".git/COMMIT_EDITMSG", { min = "WARN" }), "^1:.*Renamed")

git("commit", "--quiet", "--message=Add notes")
user.writes("pull.md", claim)
vim.cmd.edit("pull.md")
vim.cmd("Refute claims HEAD~1")
user.sees(user.squiggles("pull.md", { min = "WARN" }), "^1:.*Renamed")
