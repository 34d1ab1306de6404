-- AlterTable
ALTER TABLE "log" ADD COLUMN     "figures" TEXT;
