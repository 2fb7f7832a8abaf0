--- Works through the pathway example as a user would, against the `bnet` on the PATH.
package.path = vim.fs.dirname(arg[0]) .. '/?.lua;' .. package.path
local t = require('harness')

local folder = vim.fn.tempname()
assert(vim.system({ 'cp', '-R', t.root .. '/examples/pathway', folder }):wait().code == 0)
vim.cmd.cd(folder)
vim.o.swapfile = false
vim.o.report = 1000
vim.o.showmode = false
-- A busy machine must not turn answers into "unknown".
vim.lsp.config('bnet', { settings = { bnet = { timeLimits = { background = 30 } } } })
vim.lsp.handlers['window/showMessage'] = function() end

---@type string[] Patterns for the items to choose in the next menus.
local answers = {}
---@type string[]
local last_menu = {}

---@diagnostic disable-next-line: duplicate-set-field
vim.ui.select = function(items, options, choose)
  last_menu = vim.tbl_map(options.format_item or tostring, items)
  local wanted = table.remove(answers, 1)
  for position, label in ipairs(last_menu) do
    if wanted and label:find(wanted) then
      return choose(items[position], position)
    end
  end
  choose()
end

---@param keys string
local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'tx', false)
end

---@param pattern string A Vim pattern; the cursor goes to its first match.
local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

---@param buffer? integer
---@return string
local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n')
end

---@return string
local function diagnostics()
  return vim.iter(vim.diagnostic.get(0)):fold('', function(all, found)
    return ('%s%s %s: %s\n'):format(all, vim.diagnostic.severity[found.severity], found.code, found.message)
  end)
end

--- Each hint after the text of its line.
---@return string
local function hints()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):fold('', function(all, hint)
    return ('%s%s » %s\n'):format(all, vim.fn.getline(hint.inlay_hint.position.line + 1), hint.inlay_hint.label)
  end)
end

--- The titles of those that are for the current text.
---@return string
local function lenses()
  ---@diagnostic disable-next-line: param-type-mismatch
  local all = vim.lsp.codelens.get(vim.fn.has('nvim-0.12') == 1 and { bufnr = 0 } or 0)
  return vim.iter(all):fold('', function(titles, entry)
    local command = (entry.lens or entry).command
    local is_current = command.arguments[1].version == vim.lsp.util.buf_versions[vim.api.nvim_get_current_buf()]
    return is_current and titles .. command.title .. '\n' or titles
  end)
end

---@return string
local function other_windows()
  return vim.iter(vim.api.nvim_list_wins()):fold('', function(all, window)
    return window == vim.api.nvim_get_current_win() and all or all .. text(vim.api.nvim_win_get_buf(window))
  end)
end

---@return string
local function attached()
  return tostring(#vim.lsp.get_clients({ name = 'bnet', bufnr = 0 }))
end

t.test('a table alone does not start the server, and joins it once a model has', function()
  vim.cmd('silent edit timecourse.csv')
  assert(not vim.wait(300, function()
    return #vim.lsp.get_clients({ _uninitialized = true }) > 0
  end))
  vim.cmd('silent edit pathway.bnet')
  t.eventually(attached, '1')
  vim.cmd('silent edit timecourse.csv')
  t.eventually(attached, '1')
  vim.cmd('silent edit pathway.sif')
  t.eventually(attached, '1')
  t.equal({ vim.bo.filetype, #vim.lsp.get_clients() }, { 'sif', 1 })
  vim.cmd('silent edit pathway.bnet')
end)

t.test('the uncalibrated node has a warning, and its check fails', function()
  t.eventually(diagnostics, 'WARN uncalibrated: [^\n]*S6')
  t.eventually(hints, 'expect no S6[^\n]* » ✗ fails')
  t.eventually(lenses, '8 stable states')
  t.eventually(require('bnet').status, '^8 stable states.*Entropy')
end)

t.test('a mistake is reported, and its quick fix repairs it', function()
  go_to('IRS1 \\zs|')
  press('sor<Esc>')
  t.eventually(diagnostics, 'ERROR foreign%-syntax')
  t.eventually(require('bnet').status, 'out of date')
  answers = { 'BoolNet syntax' }
  press('gra')
  t.eventually(text, 'PI3K, IRS1 | Ras')
  t.eventually(hints, 'PI3K, IRS1 | Ras » p 0%.7%d %(async long run%)\n')
  assert(not diagnostics():find('foreign'), diagnostics())
end)

t.test('a check flips with a rule', function()
  press('Go#@ expect all ERK when EGF=1<Esc>')
  t.eventually(hints, 'expect all ERK[^\n]* » ✓ holds')
  go_to('MEK, \\zsRas')
  press('i!<Esc>')
  t.eventually(hints, 'expect all ERK[^\n]* » ✗ fails')
  press('x')
  t.eventually(hints, 'expect all ERK[^\n]* » ✓ holds')
end)

t.test('a hover gives the probability and the entropy', function()
  t.eventually(hints, 'PI3K, IRS1 | Ras » p 0%.7%d %(async long run%)\n')
  go_to('^PI3K')
  press('K')
  t.eventually(other_windows, '0%.750.*0%.811')
  vim.cmd('fclose!')
end)

t.test('calibrating inserts the rule as one undo step, and the check holds', function()
  local before = text()
  go_to('expect no \\zsS6')
  answers = { '^Calibrate S6' }
  press('gra')
  t.eventually(text, '\nS6, ERK & !TSC2\n')
  t.eventually(hints, 'expect no S6[^\n]* » ✓ holds\n')
  t.eventually(lenses, '4 stable states, no cycle\n')
  t.eventually(diagnostics, '^$')
  vim.cmd('silent undo')
  t.equal(text(), before)
  vim.cmd('silent redo')
end)

t.test('the lens on the header opens the attractors', function()
  t.eventually(hints, 'expect no S6[^\n]* » ✓ holds\n')
  t.eventually(lenses, '4 stable states, no cycle\n')
  go_to('^targets')
  answers = { '4 stable states, no cycle' }
  vim.lsp.codelens.run()
  t.eventually(text, '^# 4 attractors.*\n| Insulin +| %d +|.*\n| S6 +| %d +|')
  press('q')
  t.equal(vim.bo.filetype, 'bnet')
end)

t.test('a lens follows a data file that changes on disk', function()
  t.eventually(lenses, '145 of 145')
  vim.cmd('silent! bdelete timecourse.csv')
  local rows = vim.fn.readfile('timecourse.csv')
  vim.fn.writefile(vim.list_slice(rows, 1, #rows - 1), 'timecourse.csv')
  t.eventually(lenses, '140 of 140')
end)

t.test('driver sets are offered, and the chosen one is pinned', function()
  go_to('fixed growing')
  answers = { '^Pin driver set', 'Insulin=1' }
  press('gra')
  t.eventually(text, '\n#@ pin EGF=1, Insulin=1')
  t.equal(#last_menu, 2)
  t.eventually(hints, 'S6, ERK & !TSC2 » forced[^\n]* 1')
  t.eventually(require('bnet').status, '^1 stable state')
end)

t.test('gcc comments a directive out and in again', function()
  go_to('#@ pin')
  press('gcc')
  t.equal(vim.api.nvim_get_current_line(), '## #@ pin EGF=1, Insulin=1')
  press('gcc')
  t.equal(vim.api.nvim_get_current_line(), '#@ pin EGF=1, Insulin=1')
end)

t.test(':BnetGraph draws the unsaved model', function()
  local picture = ''
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.open = function(path)
    picture = table.concat(vim.fn.readfile(path))
  end
  vim.cmd('BnetGraph entropy')
  t.eventually(function()
    return picture
  end, '<svg.*Entropy in bits.*EGF = 1')
end)

t.test('a setting switches the hints on rules off', function()
  local settings = { bnet = { hints = { rules = false } } }
  vim.lsp.get_clients()[1]:notify('workspace/didChangeConfiguration', { settings = settings })
  t.eventually(hints, '^#@ expect no S6')
end)

t.test('hints that changed while a model was hidden are new when it returns', function()
  vim.cmd('silent hide edit timecourse.csv')
  local settings = { bnet = { hints = { rules = true }, timeLimits = { background = 30 } } }
  vim.lsp.get_clients()[1]:notify('workspace/didChangeConfiguration', { settings = settings })
  vim.wait(500)
  vim.cmd('silent hide buffer pathway.bnet')
  t.eventually(hints, 'MEK, Ras » ')
end)

t.test('rules that fit equally well are offered', function()
  vim.fn.writefile({ 'targets, factors', '#@ A -> C', '#@ B -> C', '#@ expect all C when A=1, B=1' }, 'open.bnet')
  vim.cmd('silent edit open.bnet')
  t.eventually(diagnostics, 'uncalibrated')
  go_to('-> \\zsC')
  answers = { '^Calibrate C', '^C, A | B' }
  press('gra')
  t.eventually(text, '\nC, A | B\n')
  assert(vim.list_contains(last_menu, 'C, A & B'), vim.inspect(last_menu))
end)

local TABLE = { 'TR:A,DA:ALL,DV:B', '1,0,0', '1,5,1', '0,0,0', '0,5,0' }

t.test('the fit page follows its table, and says when the server has stopped', function()
  vim.fn.writefile(TABLE, 'fit.csv')
  vim.fn.writefile({ 'targets, factors', 'A, A', 'B, A', '#@ set fit=time-course', '#@ data "fit.csv"' }, 'fit.bnet')
  vim.cmd('silent edit fit.bnet')
  t.eventually(lenses, '4 of 4')
  go_to('#@ data')
  answers = { '4 of 4' }
  vim.lsp.codelens.run()
  t.eventually(text, '^# The model matches all 4')
  vim.cmd.wincmd('p')
  vim.fn.writefile({ '1,10,0' }, 'fit.csv', 'a')
  t.eventually(other_windows, '^# The model misses 1 of 5')
  t.equal(vim.bo.filetype, 'bnet')
  -- The server is this Neovim's only child process.
  vim.uv.kill(vim.api.nvim_get_proc_children(vim.uv.os_getpid())[1], 'sigterm')
  t.eventually(other_windows, '^> [^\n]*out of date[^\n]*server has stopped.*1 of 5')
  t.equal(require('bnet').status(), '')
  vim.cmd('silent only | silent edit')
  t.eventually(lenses, 'of 5')
end)

t.test('a rename keeps the unsaved edits of a table and a SIF of any file type', function()
  vim.fn.writefile(TABLE, 'd.txt')
  vim.fn.writefile({ 'A\t1\tB' }, 'edges')
  local links = { '#@ data "d.txt"', '#@ network "edges"' }
  vim.fn.writefile({ 'targets, factors', 'A, A', 'B, A', '#@ set fit=time-course', unpack(links) }, 'm.bnet')
  vim.cmd('silent edit d.txt')
  press('f,i:Stimuli<Esc>')
  vim.cmd('silent edit m.bnet')
  t.eventually(lenses, '4 of 4')
  vim.cmd('silent edit edges')
  t.eventually(attached, '1')
  vim.bo.filetype = 'conf'
  t.eventually(attached, '1')
  press('OC<Tab>1<Tab>B<Esc>')
  vim.cmd('silent buffer m.bnet')
  t.eventually(require('bnet').status, '^4 stable states')
  go_to('^B')
  vim.lsp.buf.rename('Beta')
  t.eventually(text, '\nBeta, A\n')
  t.equal(vim.fn.getbufoneline('d.txt', 1), 'TR:A:Stimuli,DA:ALL,DV:Beta')
  t.equal(text(vim.fn.bufnr('^edges$')), 'C\t1\tBeta\nA\t1\tBeta')
end)

t.test('a rename is refused if the server has not seen the unsaved edits of a file', function()
  local table_buffer, before, notice = vim.fn.bufnr('d.txt'), text(), ''
  t.eventually(lenses, '4 of 4')
  vim.fn.writefile({ 'TR:A,DA:ALL,DV:Beta', '1,0,0', '1,5,1' }, 'd.txt')
  vim.lsp.buf_detach_client(table_buffer, vim.lsp.get_clients({ name = 'bnet' })[1].id)
  t.eventually(lenses, '2 of 2')
  local notify = vim.notify
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.notify = function(message)
    notice = message
  end
  go_to('^A')
  vim.lsp.buf.rename('Alpha')
  t.eventually(function()
    return notice
  end, 'Save d.txt first')
  vim.notify = notify
  t.equal(text(), before)
end)

t.test('a file is let go when its link is', function()
  vim.cmd('silent global/#@ network/delete')
  vim.cmd('silent buffer ^edges$')
  t.eventually(attached, '0')
end)

t.test('a rename in a remote buffer leaves the local files alone', function()
  vim.fn.writefile(TABLE, 'local.csv')
  -- The buffer is only named so. It is neither read nor written.
  vim.cmd.enew()
  vim.api.nvim_buf_set_name(0, 'scp://host.invalid' .. folder .. '/remote.bnet')
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { 'targets, factors', 'A, A', 'B, A', '#@ data "local.csv"' })
  vim.bo.filetype = 'bnet'
  t.eventually(attached, '1')
  go_to('^B')
  local client = vim.lsp.get_clients({ name = 'bnet' })[1]
  local cursor = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local answer =
    assert(client:request_sync('textDocument/rename', vim.tbl_extend('error', cursor, { newName = 'Beta' }), 30000))
  assert(not vim.inspect(answer.result):find('file://'), vim.inspect(answer))
end)

---@type string[]
local notices = {}

---@return string
local function told()
  return table.concat(notices, '\n')
end

t.test(':Bnet starts a model from a file that is not open, and tells the loss', function()
  vim.lsp.handlers['window/showMessage'] = function(_, params)
    table.insert(notices, params.message)
  end
  vim.fn.writefile({ '1: A *= A', '2: B *= not A' }, 'ranked rules.txt')
  vim.cmd('Bnet start ranked rules.txt')
  t.eventually(text, '\nB, !A\n')
  t.eventually(told, 'Wrote ranked rules.bnet. [^\n]*ranks')
end)

t.test("another tool's model has diagnostics, and an action that starts a model", function()
  vim.fn.writefile({ 'A -> A', '$A: (A' }, 'other.aeon')
  vim.cmd('silent edit other.aeon')
  t.eventually(diagnostics, '^ERROR')
  go_to('(')
  press('x')
  answers = { '^Start a model' }
  press('gra')
  t.eventually(text, 'targets, factors\nA, A')
end)

t.test(':Bnet exports the model and opens its report', function()
  t.eventually(lenses, '2 stable states')
  answers = { '^sbml' }
  vim.cmd('Bnet export')
  t.eventually(told, 'Wrote other.sbml')
  vim.cmd('Bnet export graphml')
  t.eventually(told, 'Wrote other.graphml')
  local opened = ''
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.open = function(path)
    opened = path
  end
  vim.cmd('Bnet report')
  t.eventually(function()
    return opened
  end, 'other%.html$')
  t.equal(vim.fn.getcompletion('Bnet rep', 'cmdline'), { 'repair', 'report' })
end)

t.test('Enter presses the button of a page: a table is recorded, and a knock-out is pinned', function()
  local rules = { 'targets, factors', '#@ outputs Growth', 'Signal, Signal', 'Ras, Signal', 'Growth, Ras' }
  vim.fn.writefile(rules, 'growth.bnet')
  vim.cmd('silent edit growth.bnet')
  t.eventually(lenses, 'Record as checks')
  vim.cmd('Bnet phenotypes')
  t.eventually(text, '^# [^\n]*phenotypes')
  answers = { '^Record as checks' }
  press('<CR>')
  t.eventually(other_windows, 'expect phenotypes %(Growth=1%) when Signal=1')
  t.equal(last_menu, { 'Record as checks', 'Heat map' })
  press('q')

  vim.cmd('Bnet screen Growth')
  t.eventually(text, '\n|[^\n]*Ras')
  go_to('^|.*Ras')
  press('<CR>')
  t.eventually(other_windows, '#@ pin Ras=0')
  press('q')
end)

t.test(':Bnet shows the fates, and what has changed since the file was saved', function()
  vim.cmd('Bnet fates')
  t.eventually(text, '^# [^\n]*[Ff]ate')
  press('q')
  go_to('^Growth, \\zsRas')
  press('i!<Esc>')
  vim.cmd('Bnet compare-saved')
  t.eventually(text, '^# Since the saved file.*Growth')
  press('q')
end)

t.test('a buffer without a name is left alone', function()
  vim.cmd('enew | setfiletype bnet')
  assert(not vim.wait(300, function()
    return attached() == '1'
  end))
end)

t.test(':checkhealth finds the server, and says what to do without one', function()
  vim.cmd('silent checkhealth bnet')
  t.eventually(text, 'OK bnet %d.*OK The server is running')
  vim.lsp.config('bnet', { cmd = { folder .. '/missing', 'lsp' } })
  vim.cmd('silent checkhealth bnet')
  t.eventually(text, 'ERROR[^\n]*was not found.*Put it on the PATH')
end)

t.test('the help file has its tags', function()
  assert(vim.system({ 'cp', '-R', t.root .. '/editors/nvim/doc', folder }):wait().code == 0)
  vim.cmd.helptags(folder .. '/doc')
  vim.opt.runtimepath:append(folder)
  vim.cmd('help bnet-settings')
  assert(vim.api.nvim_get_current_line():find('SETTINGS'))
end)

t.finish()
