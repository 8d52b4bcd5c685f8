-- Neovim's configuration for refute, and the `:Refute` command. See docs/editors.md.

local checkout = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h")
local root_markers = { { "refute.toml", "pyproject.toml", "setup.py", "setup.cfg" }, ".git" }
local installed = { "site%-packages", "dist%-packages", "lib%d*/python3%.%d+t?", "Python3%d+/Lib" }

local function say(message, level)
  vim.notify("refute: " .. message, level)
end

--- The `refute` on PATH, else the one in the environment of the checkout that holds this file.
local function start(dispatchers, config)
  local folders = vim.split(vim.env.PATH or "", vim.fn.has("win32") == 1 and ";" or ":")
  vim.list_extend(folders, { checkout .. "/.venv/bin", checkout .. "/.venv/Scripts" })
  for _, folder in ipairs(folders) do
    -- A bare name or a relative folder could lead to a program of the project that is open.
    local name = folder .. "/refute"
    if folder:match("^%a?:?[/\\]") and vim.fn.executable(name) == 1 then
      local spawn = { cwd = config.cmd_cwd, env = config.cmd_env }
      return vim.lsp.rpc.start({ vim.fn.exepath(name), "server" }, dispatchers, spawn)
    end
  end
  error("refute is not on PATH. Run `uv tool install .` in a checkout of refute.", 0)
end

--- Leaves out installed libraries, whose root could be a whole Python installation.
local function find_root(bufnr, on_root)
  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(bufnr))
  for _, folder in ipairs(installed) do
    if path:find("/" .. folder .. "/") then
      return
    end
  end
  -- Markdown and TOML are of interest only in a Python project.
  local filetype = vim.bo[bufnr].filetype
  if filetype == "toml" and vim.fs.basename(path) ~= "pyproject.toml" then
    return
  elseif filetype == "markdown" and not vim.fs.root(bufnr, root_markers[1]) then
    return
  end
  on_root(vim.fs.root(bufnr, vim.lsp.config.refute.root_markers))
end

--- The buffer's client. One that has none, such as a plain text buffer, joins the working folder's.
local function client_for(bufnr)
  local attached = vim.lsp.get_clients({ name = "refute", bufnr = bufnr })[1]
  if attached then
    return attached
  end
  local cwd = vim.fn.getcwd()
  local root_dir = vim.fs.root(cwd, root_markers) or cwd
  local config = vim.tbl_extend("force", vim.lsp.config.refute, { root_dir = root_dir })
  local is_file = vim.bo[bufnr].buftype == "" and vim.api.nvim_buf_get_name(bufnr) ~= ""
  local id = vim.lsp.start(config, { bufnr = bufnr, attach = is_file })
  local client = id and vim.lsp.get_client_by_id(id)
  local function settled()
    return client.initialized or client:is_stopped()
  end
  if client and vim.wait(60000, settled) and client.initialized then
    return client
  end
  say("the server did not start; see :checkhealth vim.lsp", vim.log.levels.ERROR)
end

--- Makes a subcommand that sends the cursor, the file or nothing. The server shows the result.
local function sends(command, target)
  return function(base)
    local bufnr = vim.api.nvim_get_current_buf()
    local argument = { base = base }
    if target ~= "workspace" and vim.api.nvim_buf_get_name(bufnr) ~= "" then
      argument.uri = vim.uri_from_bufnr(bufnr)
      argument.line = target == "cursor" and vim.fn.line(".") - 1 or nil
    elseif target == "cursor" or target == "file" then
      return say("give this buffer a file name first", vim.log.levels.WARN)
    end
    local client = client_for(bufnr)
    if client then
      local arguments = next(argument) and { argument } or nil
      client:exec_cmd({ title = command, command = command, arguments = arguments }, { bufnr = bufnr })
    end
  end
end

local function cancel()
  for _, client in ipairs(vim.lsp.get_clients({ name = "refute" })) do
    for id, request in pairs(client.requests) do
      if request.method == "workspace/executeCommand" and request.type == "pending" then
        client:cancel_request(id)
      end
    end
  end
end

local function show_status()
  local status = vim.b.refute_status
  if not status or status.state == "checking" then
    return say("this buffer has not been checked")
  end
  local lines = {
    status.state == "checked"
        and ("decided %d of %d names"):format(status.names.decided, status.names.total)
      or "not checked: " .. status.message,
  }
  if type(status.python) == "table" then
    table.insert(lines, ("asked %s at %s"):format(status.python.label, status.python.executable))
    vim.list_extend(lines, status.python.notes)
  end
  for _, gap in ipairs(status.notChecked) do
    table.insert(lines, ("not checked: %s (%s)"):format(gap.name, gap.reason))
  end
  say(table.concat(lines, "\n"))
end

--- The quickfix list that each command's results were last put in.
local lists = {}

local function list_results(results)
  local title = "refute: " .. results.summary
  if results.stale then
    local id = lists[results.command]
    return id and vim.fn.setqflist({}, "a", { id = id, title = title .. " (out of date)" })
  end
  local items = {}
  for _, group in ipairs(results.groups) do
    for _, row in ipairs(group.rows) do
      local detail = row.detail == "" and "" or ": " .. row.detail
      local item = { text = ("[%s] %s%s"):format(group.title, row.label, detail) }
      if type(row.uri) == "string" then
        item.filename, item.lnum = vim.uri_to_fname(row.uri), row.line + 1
      end
      table.insert(items, item)
    end
  end
  vim.fn.setqflist({}, " ", { title = title, items = items })
  lists[results.command] = vim.fn.getqflist({ id = 0 }).id
  local held = results.status == "held"
  say(results.summary .. (held and "" or "; see :copen"), not held and vim.log.levels.WARN or nil)
end

local subcommands = {
  ["examples"] = sends("refute.runContracts", "cursor"),
  ["examples file"] = sends("refute.runContracts", "file"),
  ["examples workspace"] = sends("refute.runContracts", "workspace"),
  ["probe"] = sends("refute.probe", "cursor"),
  ["probe file"] = sends("refute.probe", "file"),
  ["check"] = sends("refute.checkWorkspace", "workspace"),
  ["packages"] = sends("refute.checkPackages", "file"),
  ["claims"] = sends("refute.checkClaims", "file"),
  ["score"] = sends("refute.score", "project"),
  ["mutate"] = sends("refute.mutate", "file"),
  ["cancel"] = cancel,
  ["status"] = show_status,
}
local names = vim.tbl_keys(subcommands)
table.sort(names)

vim.api.nvim_create_user_command("Refute", function(call)
  if call.fargs[1] == "claims" and #call.fargs == 2 then
    return subcommands.claims(call.fargs[2])
  end
  local run = subcommands[table.concat(call.fargs, " "):gsub("^contracts", "examples")]
  if run then
    return run()
  end
  say(":Refute takes one of: " .. table.concat(names, ", "), vim.log.levels.WARN)
end, {
  desc = "Run one of refute's checks",
  nargs = "*",
  complete = function(lead, line, column)
    local typed = line:sub(1, column):gsub("^.-%f[%w]Ref%w*%s+", ""):gsub("%s+", " ")
    local words = {}
    for _, name in ipairs(names) do
      local rest = name:sub(#typed - #lead + 1)
      if vim.startswith(name, typed) and not rest:find(" ") then
        table.insert(words, rest)
      end
    end
    return words
  end,
})

---@type vim.lsp.Config
return {
  cmd = start,
  filetypes = { "python", "gitcommit", "markdown", "toml" },
  root_markers = root_markers,
  root_dir = find_root,
  init_options = {
    statusNotifications = true,
    clipboard = true,
    resultsView = true,
    pullDiagnostics = false,
  },
  handlers = {
    ["refute/status"] = function(_, status)
      local bufnr = vim.uri_to_bufnr(status.uri)
      vim.b[bufnr].refute_status = status
    end,
    ["refute/results"] = function(_, results)
      list_results(results)
    end,
    ["refute/copy"] = function(_, copied)
      vim.fn.setreg('"', copied.text)
      if vim.fn.has("clipboard") == 1 then
        vim.fn.setreg("+", copied.text)
      end
    end,
    -- Neovim's own handler would put the server's name before a message that begins with it.
    ["window/showMessage"] = function(_, shown)
      local levels = vim.log.levels
      vim.notify(shown.message, ({ levels.ERROR, levels.WARN })[shown.type] or levels.INFO)
    end,
  },
}
