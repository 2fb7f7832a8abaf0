vim.bo.commentstring = '# %s'
vim.bo.expandtab = false
-- An edge is one line, so 'textwidth' must not break it.
vim.opt_local.formatoptions:remove('t')
vim.b.undo_ftplugin = 'setlocal commentstring< expandtab< formatoptions<'
