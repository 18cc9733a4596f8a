import { Addresses } from './addresses';
import { Lake } from './lake';
import { ReportData } from '../src/analysis/report/data';

export const data: ReportData = JSON.parse(document.getElementById('data')?.textContent ?? '');
export const lake = new Lake(data);
export const addresses = new Addresses(lake);
