"""NI data acquisition through the nidaqmx package, which is imported only when used."""
