local M = {}

local function check_server()
  local command = vim.lsp.config.bnet.cmd
  if type(command) ~= 'table' then
    return vim.health.info('The server is started by a function of yours')
  end
  local program = vim.fn.exepath(command[1])
  if program == '' then
    local advice = "Put it on the PATH, or call vim.lsp.config('bnet', { cmd = { '/path/to/bnet', 'lsp' } })"
    return vim.health.error(('`%s` was not found'):format(command[1]), advice)
  end
  local run = vim.system({ program, '--version' }, { text = true }):wait(5000)
  if run.code == 0 and vim.startswith(run.stdout, 'bnet ') then
    vim.health.ok(('%s at %s'):format(vim.trim(run.stdout), program))
  else
    vim.health.error(('%s is not a working bnet: %s'):format(program, vim.trim(run.stdout .. run.stderr)))
  end
end

function M.check()
  vim.health.start('bnet')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('This plugin needs Neovim 0.11 or later')
  end
  check_server()
  local client = vim.lsp.get_clients({ name = 'bnet' })[1]
  if client then
    vim.health.ok(('The server is running. Buffers attached: %d'):format(vim.tbl_count(client.attached_buffers)))
  else
    vim.health.info('The server starts when a .bnet or .sif file opens')
  end
  if vim.fn.executable('dot') == 1 then
    vim.health.ok('Graphviz at ' .. vim.fn.exepath('dot'))
  else
    vim.health.warn('Graphviz was not found', 'Only :BnetGraph needs it')
  end
end

return M
