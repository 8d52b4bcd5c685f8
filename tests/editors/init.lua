-- The two lines that a user writes, then `user`: what the scripts in neovim/ do and see.

vim.opt.runtimepath:append(vim.env.CHECKOUT)
vim.lsp.enable("refute")

vim.g.loaded_python3_provider = 0 -- looking for it takes seconds
vim.g.loaded_clipboard_provider = 0 -- the developer's clipboard is left alone
vim.lsp.codelens.enable()

local DEADLINE_MS = 90000
local notices = {}
vim.notify = function(message)
  table.insert(notices, message)
end

user = {}

--- Waits until `read()` gives a text that matches the pattern.
function user.sees(read, pattern)
  local last
  local function matches()
    last = read()
    return last:find(pattern) ~= nil
  end
  if not vim.wait(DEADLINE_MS, matches, 50) then
    error(("wanted %q in %q\nnotices: %s"):format(pattern, last, vim.inspect(notices)), 2)
  end
end

--- Reads a file's diagnostics of one severity as `line:CODE:underlined text`.
function user.squiggles(name, severity)
  return function()
    local bufnr = vim.fn.bufadd(name)
    local loaded = vim.api.nvim_buf_is_loaded(bufnr)
    local lines = loaded and vim.api.nvim_buf_get_lines(bufnr, 0, -1, true) or vim.fn.readfile(name)
    local found = vim.tbl_map(function(d)
      local text = (lines[d.lnum + 1] or ""):sub(d.col + 1, d.end_col)
      return ("%d:%s:%s"):format(d.lnum + 1, d.code, text)
    end, vim.diagnostic.get(bufnr, { severity = severity or "ERROR" }))
    table.sort(found)
    return table.concat(found, " ")
  end
end

function user.notices()
  return table.concat(notices, "\n")
end

function user.line()
  return vim.api.nvim_get_current_line()
end

function user.lenses()
  local titles = vim.tbl_map(function(found)
    return found.lens.command and found.lens.command.title or ""
  end, vim.lsp.codelens.get({ bufnr = 0 }))
  return table.concat(titles, ", ")
end

function user.hover()
  local window = vim.b.lsp_floating_preview
  if not (window and vim.api.nvim_win_is_valid(window)) then
    return ""
  end
  return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true))
end

function user.goes_to(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, text .. " is not in the buffer")
end

function user.applies(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
end

function user.writes(name, text)
  vim.fn.writefile(vim.split(text, "\n"), name)
end

function user.runs(...)
  local done = vim.system({ ... }, { text = true }):wait()
  assert(done.code == 0, done.stderr)
  return vim.trim(done.stdout)
end
