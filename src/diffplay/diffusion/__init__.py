"""Denoising diffusion (DDPM): the noise schedule, the one sampler, and guidance rules."""
