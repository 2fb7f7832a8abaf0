--- Goes from the fates of a start to a screen of knock-outs, and pins a row of it.
package.path = vim.fs.dirname(arg[0]) .. '/?.lua;' .. package.path
local t = require('harness')

local file = vim.fn.tempname() .. '.bnet'
vim.fn.writefile({
  'targets, factors',
  'Stress, Stress',
  'Guard, Guard',
  'Death, Stress & !Guard',
  '#@ initial Stress=1, Guard=1',
}, file)
vim.o.swapfile = false
-- A busy machine must not turn answers into "unknown".
vim.lsp.config('bnet', { settings = { bnet = { timeLimits = { background = 30 } } } })
vim.cmd('silent edit ' .. file)
local model = vim.api.nvim_get_current_buf()

---@return string
local function lenses()
  ---@diagnostic disable-next-line: param-type-mismatch
  return vim.inspect(vim.lsp.codelens.get(vim.fn.has('nvim-0.12') == 1 and { bufnr = model } or model))
end

---@return string
local function current_text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
end

t.test('the lens of a start shows its fates, and opens their table', function()
  t.eventually(lenses, 'Fates: all off 100%%')
  vim.fn.cursor(5, 1)
  vim.lsp.codelens.run()
  t.eventually(current_text, '^# Fates in the long run.*all off +| 1 ')
  vim.cmd.close()
end)

t.test('Enter on a row of a screen pins its knock-out', function()
  vim.fn.cursor(4, 1)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == 'Screen knock-outs for Death'
    end,
  })
  t.eventually(current_text, '^# Knock%-outs that change')
  assert(vim.fn.search('Guard=0') > 0)
  vim.api.nvim_feedkeys(vim.keycode('<CR>'), 'tx', false)
  t.eventually(current_text, 'Already pinned: `Guard=0`')
  t.eventually(lenses, 'Fates: Death 100%%')
end)

t.finish()
