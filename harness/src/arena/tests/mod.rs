mod untrusted;
