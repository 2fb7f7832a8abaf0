//! Files other than models: SIF, MIDAS and the exchange formats.
