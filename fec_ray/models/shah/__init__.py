"""The recurrent networks of Shah et al. (2020). Each reads word pieces padded with 0."""
