--- Runs tests in the Neovim that loads this file, and reports them in TAP.
local M = {}

M.root = vim.fs.normalize(vim.fs.joinpath(vim.fs.abspath(arg[0]), '../../../..'))

local PATIENCE_MS = 30000
local count, failures = 0, 0

---@param name string
---@param body fun()
function M.test(name, body)
  local passed, problem = xpcall(body, debug.traceback)
  count, failures = count + 1, failures + (passed and 0 or 1)
  io.write(('%s %d - %s\n'):format(passed and 'ok' or 'not ok', count, name))
  if not passed then
    io.write((tostring(problem):gsub('[^\n]+', '# %0')), '\n')
  end
end

---@param actual any
---@param expected any
function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(('expected %s\nbut found %s'):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

--- Waits until what `read` returns matches a Lua pattern.
---@param read fun(): string
---@param pattern string
function M.eventually(read, pattern)
  local function matches()
    return read():find(pattern) ~= nil
  end
  if not vim.wait(PATIENCE_MS, matches, 20) then
    error(('waited for %q\nbut found %q'):format(pattern, read()), 2)
  end
end

function M.finish()
  io.write(('1..%d\n'):format(count))
  vim.cmd.cquit({ count = failures > 0 and 1 or 0, bang = true })
end

return M
