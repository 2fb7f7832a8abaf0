vim.bo.commentstring = '# %s'
vim.bo.expandtab = false
vim.b.undo_ftplugin = 'setlocal commentstring< expandtab<'
